import { expect, test } from 'vitest';
import { graceLeftMs } from './graceLeftMs';

const install = ({ reason = 'Starting', ...status } = {}) => ({
  metadata: { generation: 2 },
  status: {
    observedGeneration: 2,
    release: { digest: 'a' },
    lastGood: { digest: 'a' },
    conditions: [
      { type: 'Ready', status: 'False', reason, lastTransitionTime: new Date(0).toISOString() },
    ],
    ...status,
  },
});

test('agents that have worked may lack a pod for 20 s', () =>
  expect([5_000, 20_000, 60_000].map(now => graceLeftMs(install(), now))).toEqual([15_000, 0, 0]));

test.each([
  ['a first install', { lastGood: undefined, release: undefined }],
  ['a change', { release: { digest: 'b' } }],
  ['a change that has not been looked at', { observedGeneration: 1 }],
  ['a failure of Helm', { reason: 'HelmFailed' }],
])('%s has no grace', (_, status) => expect(graceLeftMs(install(status), 0)).toBe(0));
