/** Calls `work` with each number from `from` up to `to`, several at a time. */
export async function inParallel(from: number, to: number, work: (n: number) => Promise<unknown>) {
  let next = from;
  const worker = async () => {
    while (next < to) await work(next++);
  };
  await Promise.all(Array.from({ length: 16 }, worker));
}
