import { expect, test } from 'vitest';
import { rolloutProblem } from './workloads';

test('a DaemonSet that replaces pods only when they are deleted is ready with its old ones', () => {
  const status = { observedGeneration: 2, desiredNumberScheduled: 3, numberAvailable: 3 };
  const problemWith = type =>
    rolloutProblem({
      kind: 'DaemonSet',
      metadata: { name: 'a', generation: 2 },
      spec: { updateStrategy: { type } },
      status,
    });
  expect(problemWith('OnDelete')).toBeUndefined();
  expect(problemWith('RollingUpdate')).toContain('0 of 3');
});

test.each([
  ['lacks only the pod of a node that is down', {}, true],
  ['lacks another pod too', { numberAvailable: 1 }, false],
  ['has not replaced every pod', { updatedNumberScheduled: 2 }, false],
  ['does not count that node, and lacks another', { numberMisscheduled: 1 }, false],
  ['has no other node', { desiredNumberScheduled: 1, numberAvailable: 0 }, false],
])('a DaemonSet that %s', (_, change, isReady) => {
  const counts = { desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 2 };
  const status = { observedGeneration: 1, ...counts, ...change };
  const workload = { kind: 'DaemonSet', metadata: { name: 'a', generation: 1 }, status };
  expect(rolloutProblem(workload, ['dead']) === undefined).toBe(isReady);
});
