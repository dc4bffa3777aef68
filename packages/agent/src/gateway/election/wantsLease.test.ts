import { expect, test } from 'vitest';
import { wantsLease } from './wantsLease';

const fit = { term: 0, holdsLease: false, ready: true, willing: true, reach: 2 };
const ballot = ({ own, other, sibling, behindMs = 0 }) => ({
  node: 'own',
  claim: { ...fit, ...own },
  siblings: [
    { node: 'other', isReachable: true, silentMs: 0, claim: { ...fit, ...other }, ...sibling },
  ],
  behindMs,
});
const dead = { isReachable: false, claim: undefined };

test.each([
  ['keeps it beside an equal', {}, true],
  ['gives it up when cordoned', { own: { willing: false } }, false],
  [
    'keeps it when cordoned with nobody to take over',
    { own: { willing: false }, sibling: dead },
    true,
  ],
  [
    'keeps it when cordoned beside one that reaches less',
    { own: { willing: false }, other: { reach: 1 } },
    true,
  ],
  ['keeps it while a tunnel is a moment late', { own: { reach: 1 }, behindMs: 2_000 }, true],
  ['gives it up when it stays behind', { own: { reach: 1 }, behindMs: 9_000 }, false],
])('the holder %s', (_what, facts, expected) => {
  expect(wantsLease(ballot(facts), 'own')).toBe(expected);
});

test.each([
  ['takes it from a dead holder', { sibling: dead }, true],
  ['leaves it to a holder that has only lost its API server', {}, false],
  [
    'leaves it while the agent of the holder restarts',
    { sibling: { claim: undefined, silentMs: 20_000 } },
    false,
  ],
  [
    'takes it when that agent stays away',
    { sibling: { claim: undefined, silentMs: 61_000 } },
    true,
  ],
  ['leaves it while it has no device itself', { own: { ready: false }, sibling: dead }, false],
])('a standby that finds it expired %s', (_what, facts, expected) => {
  expect(wantsLease(ballot(facts), 'other')).toBe(expected);
});
