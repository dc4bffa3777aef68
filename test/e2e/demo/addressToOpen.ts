/** The page that a running `atollctl login` asks for. */
export async function addressToOpen(command) {
  for await (const line of command.iterable({ from: 'stderr' })) {
    const address = /^Open (http\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error('atollctl login named no page');
}
