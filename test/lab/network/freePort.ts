import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

// Test workers that run side by side must not hand out the same port.
const PORTS_PER_WORKER = 3_000;
const FIRST_PORT = 18_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 4) * PORTS_PER_WORKER;
const handedOut = new Set<number>();

/**
 * A loopback port that nothing listens on. It lies below the ephemeral range, so that no outgoing
 * connection takes it before, or between, the runs of its server.
 */
export async function freePort(preferred?: number): Promise<number> {
  if (preferred && (await canListen(preferred))) return preferred;
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = FIRST_PORT + randomInt(PORTS_PER_WORKER);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await canListen(port)) return port;
  }
  throw new Error('Found no free port on 127.0.0.1');
}

function canListen(port: number): Promise<boolean> {
  return new Promise(resolve => {
    const server = createServer();
    server.once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}
