import { expect, test } from 'vitest';
import { describeUse } from './describeUse';

const NOW = Date.parse('2030-03-01');
const ago = days => new Date(NOW - days * 86_400_000).toISOString();
const name = { namespace: 'web', service: 'api' };
const use = ({ granted = 60, since = 60, calls = [] }) => {
  const spec = {
    ...name,
    sources: [{ cluster: 'west' }],
    consumers: ['east'],
    projects: ['billing'],
  };
  const reports = since
    ? [{ cluster: 'east', since: ago(since), calls: calls.map(each => ({ ...name, ...each })) }]
    : [];
  return describeUse(
    [{ metadata: { creationTimestamp: ago(granted) }, spec }],
    ['east', 'west'],
    reports,
    NOW,
  );
};

test.each([
  ['was never used', {}, true],
  ['was last used 31 days ago', { calls: [{ project: 'billing', calledAt: ago(31) }] }, true],
  ['is used only by others', { calls: [{ project: 'ads', calledAt: ago(1) }] }, true],
  ['was used 29 days ago', { calls: [{ project: 'billing', calledAt: ago(29) }] }, false],
  ['is 29 days old', { granted: 29 }, false],
  ['has been counted for 29 days', { since: 29 }, false],
  ['is not counted', { since: 0 }, false],
])('a grant that %s', (_, facts, isUnused) => {
  expect(use(facts).grants[0].isUnused).toBe(isUnused);
});
