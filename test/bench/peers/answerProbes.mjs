// Stands in for the agents of many gateways. Each answers the real gateway's probes, and probes it as often as it is probed.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';

const PROBE_PORT = 4803;
const { peers, gateway } = JSON.parse(process.argv[2]);

for (const { probeAddress, term } of peers) {
  const socket = createSocket('udp4').bind(PROBE_PORT, probeAddress);
  const claim = { term, holdsLease: term > 0, ready: true, willing: true, reach: 100 };
  const send = (message, bytes, { port, address }) =>
    socket.send(JSON.stringify(message).padEnd(bytes), port, address, () => {});
  socket.on('message', (datagram, from) => {
    const probe = JSON.parse(datagram);
    if (probe.claim) return;
    send({ nonce: probe.nonce, to: probe.to, claim }, datagram.length, from);
    send({ nonce: probe.nonce, to: gateway.to }, datagram.length, { ...gateway, port: PROBE_PORT });
  });
  await once(socket, 'listening');
}
console.log('listening');
process.stdin.on('end', () => process.exit()).resume();
