// Runs in a pod's network. It sends a datagram every 5 ms, and prints when echoes begin and when they have ended.
import { createSocket } from 'node:dgram';

const SILENCE_MS = 400;
const [host, port] = process.argv.slice(2);
const udp = createSocket('udp4');
let lastAt;

udp.on('message', () => {
  if (!lastAt) console.log(`open ${Date.now()}`);
  lastAt = Date.now();
});
setInterval(() => {
  udp.send('ping', Number(port), host, () => {});
  if (!lastAt || Date.now() - lastAt < SILENCE_MS) return;
  console.log(`cut ${lastAt}`);
  lastAt = undefined;
}, 5);
process.stdin.resume().on('end', () => process.exit());
