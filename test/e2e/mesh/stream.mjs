// Runs in a pod's network. It sends a datagram every 10 ms and keeps a TCP connection busy, until
// its input ends. Then it prints what it saw.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

const [host, port, drainMs] = process.argv.slice(2);
const udp = createSocket({ type: 'udp4', recvBufferSize: 4_000_000 });
const tcp = connect({ host, port: Number(port) });
const bytes = { sent: 0, echoed: 0 };
const sentAt = [];
const echoed = new Set();
let tcpError;
let newest = 0;

tcp
  .on('data', chunk => (bytes.echoed += chunk.length))
  .on('error', error => (tcpError = error.code));
udp.on('message', datagram => {
  // The echo server may join datagrams.
  for (let at = 0; at < datagram.length; at += 4) echoed.add((newest = datagram.readUInt32BE(at)));
});
const timer = setInterval(() => {
  const datagram = Buffer.alloc(4);
  datagram.writeUInt32BE(sentAt.push(performance.now()) - 1);
  udp.send(datagram, Number(port), host, () => {});
  if (tcp.writableNeedDrain || tcpError) return;
  tcp.write(Buffer.alloc(2000));
  bytes.sent += 2000;
}, 10);

while (echoed.size < 20 || !bytes.echoed) await delay(10);
const first = sentAt.length;
console.log('flowing');
await once(process.stdin.resume(), 'end');

const [asked, deadline] = [sentAt.length, performance.now() + Number(drainMs)];
const isWaiting = test => !test() && performance.now() < deadline;
while (isWaiting(() => newest > asked + 30)) await delay(5);
clearInterval(timer);
while (isWaiting(() => (bytes.echoed === bytes.sent || tcpError) && echoed.has(sentAt.length - 1)))
  await delay(5);

let [lost, gapMs, lastEchoed] = [0, 0, first - 1];
// Few datagrams in a long gap mean that the sender stood still.
let gap;
for (let n = first; n < sentAt.length; n++) {
  if (echoed.has(n)) {
    lastEchoed = n;
  } else {
    lost++;
    const ms = (sentAt[n + 1] ?? sentAt[n]) - sentAt[lastEchoed];
    if (ms <= gapMs) continue;
    gapMs = ms;
    gap = { afterMs: Math.round(sentAt[lastEchoed] - sentAt[first]), lost: n - lastEchoed };
  }
}
const flows = { udp: echoed.has(sentAt.length - 1), tcp: bytes.echoed === bytes.sent && !tcpError };
console.log(JSON.stringify({ sent: sentAt.length - first, lost, gapMs, gap, ...flows }));
process.exit();
