import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { decode, encode } from './messages';
import { Prober } from './Prober';

test('an address that the node lacks is a problem, and not the end of the agent', async () => {
  const options = { localAddress: '192.0.2.1', roundMs: 10 };
  const prober = new Prober(() => {}, options);
  onTestFinished(() => prober.stop());
  await expect.poll(() => prober.problem).toContain('EADDRNOTAVAIL 192.0.2.1');
  options.localAddress = '127.0.0.1';
  await expect.poll(() => prober.problem).toBeUndefined();
});

test('a flow that gets no answer is given up for a new one', async () => {
  const claim = { term: 1, holdsLease: true, ready: true, willing: true, reach: 1 };
  const gateway = createSocket('udp4').bind(0, '127.0.0.1');
  await once(gateway, 'listening');
  let stalePort;
  gateway.on('message', (datagram, { port, address }) => {
    stalePort ??= port;
    if (port !== stalePort) gateway.send(encode({ ...decode(datagram), claim }), port, address);
  });
  const prober = new Prober(() => {}, { roundMs: 20, changesPort: true });
  onTestFinished(() => void (prober.stop(), gateway.close()));
  prober.setTargets([{ key: 'a', node: 'a', address: '127.0.0.1', port: gateway.address().port }]);
  await expect.poll(() => prober.of('a').isConfirmed, { timeout: 10_000 }).toBe(true);
});
