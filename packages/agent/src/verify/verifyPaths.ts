import { once } from 'node:events';
import { connect, createServer, Socket } from 'node:net';
import { messageOf } from '@atoll/kube';
import { untilTerminated } from '../runtime/untilTerminated';

const PORT = 8080;
const ECHOES = 50;
const TIMEOUT_MS = 5_000;
const BULK_MS = 2_000;
const [ECHO, BULK] = ['e', 'b'];

/**
 * The pods of `atollctl verify`. Without addresses it serves. With them it measures the way to
 * each, and prints one line of JSON for each.
 */
export async function verifyPaths(addresses: string[]): Promise<void> {
  if (!addresses.length) {
    createServer(serve).listen(PORT);
    return untilTerminated();
  }
  for (const address of addresses) {
    const result = await measure(address).catch((error: unknown) => ({ error: messageOf(error) }));
    console.log(JSON.stringify({ address, ...result }));
  }
}

function serve(socket: Socket): void {
  const block = Buffer.alloc(2 ** 16);
  const fill = () => {
    while (!socket.destroyed && socket.write(block));
  };
  socket.setNoDelay().on('error', () => socket.destroy());
  socket.on('drain', fill).on('data', request => {
    if (request.toString() === BULK) fill();
    else socket.write(`${socket.remoteAddress?.replace('::ffff:', '')}`);
  });
}

async function measure(host: string) {
  const socket = connect({ host, port: PORT, noDelay: true, timeout: TIMEOUT_MS });
  socket.on('timeout', () =>
    socket.destroy(new Error(socket.connecting ? 'no answer' : 'it stalled')),
  );
  try {
    await once(socket, 'connect');
    const times = [];
    let seenAs = '';
    for (let echo = 0; echo < ECHOES; echo++) {
      const started = performance.now();
      socket.write(ECHO);
      seenAs = String(await once(socket, 'data'));
      times.push(performance.now() - started);
    }

    const started = performance.now();
    socket.write(BULK);
    let bytes = 0;
    for await (const chunk of socket as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (performance.now() - started > BULK_MS) break;
    }
    return {
      seenAs,
      roundTripMs: times.sort((a, b) => a - b)[ECHOES / 2],
      megabitsPerSecond: (bytes * 8) / 1000 / (performance.now() - started),
    };
  } finally {
    socket.destroy();
  }
}
