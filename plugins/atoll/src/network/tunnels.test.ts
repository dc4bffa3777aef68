import { expect, test } from 'vitest';
import { describeTunnel, reportsOf, tunnelOf } from './tunnels';

const cluster = (ready, state) => ({
  status: {
    conditions: [{ type: 'Ready', status: ready }],
    mesh: { connections: [{ cluster: 'peer', state }] },
  },
});

const figures = { connections: [{ cluster: 'peer', state: 'Connected', roundTripMs: 1.24 }] };

test.each([
  [[cluster('True', 'Connected'), cluster('True', 'Connected')], 'Connected, 1.2 ms'],
  [[cluster('True', 'Connected'), cluster('True', 'Down')], 'Down'],
  [[cluster('False', 'Down'), cluster('True', 'Connected')], 'Connected, 1.2 ms'],
  [[cluster('False', 'Connected'), undefined], 'Unknown'],
])('a tunnel is as bad as the current word of either end (%#)', (ends, expected) => {
  expect(
    describeTunnel(tunnelOf(...ends.map(end => reportsOf(end, { figures }).get('peer')))),
  ).toBe(expected);
});

test('while the broker does not answer, the last report does not count', () => {
  const reports = reportsOf(cluster('True', 'Connected'), { problem: 'It does not answer' });
  expect(describeTunnel(tunnelOf(reports.get('peer')))).toBe('Unknown');
});
