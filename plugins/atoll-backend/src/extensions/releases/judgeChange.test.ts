import { expect, test } from 'vitest';
import { judgeChange } from './judgeChange';
import { rolloutProblem } from './workloads';

/** The failure after looking at a change once a minute, with that many pods done at each look. */
function failureAfter(steps) {
  const install = { spec: {}, status: { lastGood: { digest: 'old' } } };
  for (const [minute, progress] of steps.entries()) {
    const change = { digest: 'new', problem: 'it waits', progress };
    install.status.attempt = judgeChange(install, change, minute * 60_000).attempt;
    if (install.status.attempt.failure) return `minute ${minute}`;
  }
  return undefined;
}

test('a rollout of 20 minutes that keeps advancing is not given up', () =>
  expect(failureAfter(Array.from({ length: 21 }, (_, n) => n >> 2))).toBeUndefined());

test('one that stalls is, and a pod that comes and goes is no advance', () => {
  expect(failureAfter([0, 1, 2, 2, 2, 2, 2, 2, 2])).toBe('minute 7');
  expect(failureAfter([2, 1, 2, 1, 2, 1, 2])).toBe('minute 5');
});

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
