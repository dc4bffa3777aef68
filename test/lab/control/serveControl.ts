import { once } from 'node:events';
import { chmod, rm } from 'node:fs/promises';
import { connect, createServer, Socket } from 'node:net';
import { dirname, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { Reply } from './Reply';

type Answer = (args: string[]) => Promise<Reply>;

/** Answers `atoll-lab` until the result is called. It fails if another process does so already. */
export async function serveControl(socketPath: string, answer: Answer): Promise<() => void> {
  // A socket's path may have only about 100 bytes.
  const path = relative(process.cwd(), socketPath);
  if (await isServed(path)) {
    throw new Error(
      `Atoll is already running in ${dirname(socketPath)}. Stop it with Ctrl-C or "atoll-lab stop".`,
    );
  }
  await rm(path, { force: true });
  const server = createServer(socket => {
    socket.on('error', () => socket.destroy());
    serve(socket, answer).catch(() => socket.destroy());
  });
  await once(server.listen(path), 'listening');
  await chmod(path, 0o600);
  return () => server.close();
}

async function serve(socket: Socket, answer: Answer): Promise<void> {
  for await (const line of createInterface({ input: socket })) {
    const args = z.array(z.string()).parse(JSON.parse(line));
    socket.end(JSON.stringify(await answer(args)));
  }
}

function isServed(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
