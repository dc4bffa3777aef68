import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { podUsage } from '../imports/podUsage';
import { amountOf } from '../quota/budget';
import { containerDefaults } from './containerDefaults';

const cpu = fc.integer({ min: 1, max: 3000 }).map(thousandths => `${thousandths}m`);
const some = keys =>
  fc.record(Object.fromEntries(keys.map(key => [key, cpu])), { requiredKeys: [] });

test('a container that states nothing fits any quota, with its request within its limit', () => {
  fc.assert(
    fc.property(
      some(['cpu', 'requests.cpu', 'limits.cpu']),
      some(['cpu']),
      some(['cpu']),
      (quota, requests, limits) => {
        const defaults = containerDefaults(quota, { requests, limits });
        for (const [key, cap] of Object.entries(quota)) {
          const given = (key === 'limits.cpu' ? defaults.default : defaults.defaultRequest).cpu;
          expect(amountOf(given) > 0n && amountOf(given) <= amountOf(cap)).toBe(true);
        }
        if (defaults?.default.cpu)
          expect(amountOf(defaults.defaultRequest.cpu) <= amountOf(defaults.default.cpu)).toBe(
            true,
          );
      },
    ),
    { seed: 1 },
  );
});

test('a pod counts its sidecars, and its largest init container', () => {
  const container = (cpu, more) => ({ resources: { requests: { cpu } }, ...more });
  const usage = init =>
    podUsage(
      {
        spec: {
          initContainers: [container('1', { restartPolicy: 'Always' }), container(init)],
          containers: [container('2')],
        },
      },
      'cpu',
    );
  expect([usage('1'), usage('5')]).toEqual([amountOf('3'), amountOf('6')]);
});
