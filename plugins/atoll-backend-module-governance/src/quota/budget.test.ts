import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { containerDefaults } from '../policy/containerDefaults';
import { overruns, shortfalls } from './budget';

const namespace = (quota, name = 'web') => ({
  metadata: { name },
  spec: { clusters: [{ name: 'east', quota }] },
});

test('requests are admitted exactly while they fit', () => {
  fc.assert(
    fc.property(fc.nat(4000), fc.array(fc.nat(1500)), (cap, requests) => {
      const cluster = { name: 'east', quota: { cpu: String(cap / 1000) } };
      const admitted = [];
      let used = 0;
      for (const millis of requests) {
        const quota = { cpu: `${millis}m` };
        const fits = overruns(cluster, quota, admitted).length === 0;
        expect(fits).toBe(used + millis <= cap);
        if (!fits) continue;
        admitted.push(namespace(quota));
        used += millis;
      }
      expect(shortfalls(cluster, admitted)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('an overrun names key, cluster, amount asked and amount left', () => {
  const cluster = { name: 'east', quota: { memory: '4Gi' }, namespaceDefault: { memory: '1.5Gi' } };
  expect(overruns(cluster, { memory: '3Gi' }, [namespace(undefined)])[0].message).toBe(
    "asked for 3Gi memory on east, but only 2560Mi of the project's 4Gi is left",
  );
});

test('a budget covers what is handed out, and leaves no namespace unlimited', () => {
  const cluster = { name: 'east', quota: { pods: '5' } };
  expect(shortfalls(cluster, [namespace({ pods: '6' })])[0].message).toContain('less than the 6');
  expect(shortfalls(cluster, [namespace({})])[0].message).toContain('"web" has no pods');
  expect(overruns(cluster, {}, [])[0].message).toContain('needs a value');
});

test('container defaults exist for what is capped, and fit under the cap', () => {
  expect(containerDefaults({ pods: '5' })).toBeUndefined();
  expect(containerDefaults({ 'requests.memory': '2Gi', 'limits.cpu': '50m' })).toEqual({
    defaultRequest: { memory: '128Mi', cpu: '50m' },
    default: { cpu: '50m' },
  });
});
