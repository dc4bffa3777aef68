// Runs on a gateway. It stands in for a long way to the cable's port, since this kernel has no netem.
import { createSocket } from 'node:dgram';

const [listenPort, cablePort, delayMs] = process.argv.slice(2).map(Number);
const outside = createSocket('udp4').bind(listenPort, () => console.log('listening'));
const callers = new Map();

outside.on('message', (datagram, { address, port }) => {
  const key = `${address}:${port}`;
  if (!callers.has(key)) {
    const reply = answer => setTimeout(() => outside.send(answer, port, address), delayMs);
    callers.set(key, createSocket('udp4').on('message', reply));
  }
  setTimeout(() => callers.get(key).send(datagram, cablePort, '127.0.0.1'), delayMs);
});
process.stdin.on('end', () => process.exit()).resume();
