import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/**
 * Takes a machine-wide lock and gives the function that releases it, or nothing if it is taken.
 * The lock is an abstract socket, which the kernel releases however its holder ends.
 */
export async function tryLock(name: string): Promise<(() => void) | undefined> {
  const server = createServer(socket => socket.destroy()).unref();
  try {
    server.listen(`\0atoll-${createHash('sha256').update(name).digest('hex')}`);
    await once(server, 'listening');
    return () => server.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}
