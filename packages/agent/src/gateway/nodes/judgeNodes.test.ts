import { expect, test } from 'vitest';
import { judgeNodes } from './judgeNodes';

const now = 100_000;
const heard = at => ({ at, report: { subnets: ['10.0.0.0/20'], strays: [] } });
const judge = (node, hearing) =>
  judgeNodes({ nodes: [{ name: 'a', ...node }], startedAt: 0, checkableSince: 0, now, ...hearing });

test.each([
  ['it reports an open way', { last: heard(now), openAt: now }, {}, undefined],
  ['its agent has just restarted', { last: heard(now), openAt: now - 3_000 }, {}, undefined],
  ['its probes stay unanswered', { last: heard(now), openAt: now - 11_000 }, {}, 'Cut'],
  ['it has fallen silent', { last: heard(now - 11_000), openAt: now - 11_000 }, {}, 'Silent'],
  ['it has never been heard', {}, {}, 'Silent'],
  ['the tunnel has just come up', { last: heard(now) }, { checkableSince: now - 1 }, 'Unproven'],
  [
    'the tunnel has just come back',
    { last: heard(now), openAt: 1 },
    { checkableSince: now - 1 },
    undefined,
  ],
  [
    'no other member answers anyone',
    { last: heard(now) },
    { checkableSince: undefined },
    undefined,
  ],
  ['it has just joined the cluster', { appearedAt: now - 5_000 }, {}, undefined],
  ['it joined a while ago and never got through', { appearedAt: 1, last: heard(now) }, {}, 'Cut'],
])('a node of which %s', (_, node, hearing, state) => {
  expect(judge(node, hearing).faults).toEqual(state ? [{ node: 'a', state }] : []);
});

test('of many failing nodes it names the worst few, and counts all', () => {
  const nodes = [
    ...Array.from({ length: 20 }, (_, n) => ({ name: `${n}` })),
    { name: 'cut', last: heard(now) },
  ];
  const checks = judgeNodes({ nodes, startedAt: 0, checkableSince: 0, now });
  expect(checks).toMatchObject({
    total: 21,
    failing: 21,
    faults: { length: 8 },
    subnets: ['10.0.0.0/20'],
  });
  expect(checks.faults[0]).toEqual({ node: 'cut', state: 'Cut' });
});
