import { expect, onTestFinished, test } from 'vitest';
import { Prober } from './Prober';

test('an address that the node lacks is a problem, and not the end of the agent', async () => {
  const options = { localAddress: '192.0.2.1', roundMs: 10 };
  const prober = new Prober(() => {}, options);
  onTestFinished(() => prober.stop());
  await expect.poll(() => prober.problem).toContain('EADDRNOTAVAIL 192.0.2.1');
  options.localAddress = '127.0.0.1';
  await expect.poll(() => prober.problem).toBeUndefined();
});
