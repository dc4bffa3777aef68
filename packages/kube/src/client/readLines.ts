import { Readable } from 'node:stream';

/** Passes on the whole lines of a stream. An iterator would hold many kilobytes, and a hub has thousands open. */
export function readLines(stream: Readable, onLine: (line: string) => void): Promise<void> {
  let rest = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    try {
      if (!stream.destroyed) lines.forEach(onLine);
    } catch (error) {
      stream.destroy(error as Error);
    }
  });
  return new Promise((resolve, reject) => {
    const onClose = () =>
      stream.readableEnded
        ? resolve()
        : reject(stream.errored ?? new Error('the connection closed'));
    if (stream.closed && stream.destroyed) onClose();
    else stream.on('end', resolve).on('error', reject).on('close', onClose);
  });
}
