import { expect, test } from 'vitest';
import { chooseEndpoint, relayOfTheMoment } from './chooseEndpoint';
import { leavesCable } from './leavesCable';
import { relayAt, relayPortOf } from './relays';

const ways = { inside: 'in', outside: 'out', relay: 'relay' };
const [up, gone] = [
  { isReachable: true, silentMs: 0 },
  { isReachable: false, silentMs: 60_000 },
];
const choose = (facts, { now = 0, known = ways } = {}) =>
  chooseEndpoint(known, { tunnel: up, answers: {}, ...facts }, now);
const turns = known =>
  [0, 6_000, 12_000].map(now => choose({ tunnel: gone }, { now, known }).endpoint);

test('a tunnel that works, or has only just fallen silent, stays where it is', () => {
  for (const tunnel of [up, { isReachable: false, silentMs: 3_000 }])
    expect(choose({ tunnel, relayed: { isRelayUp: true } }).mayStay).toBe(true);
});

test('a daemon that has restarted begins with the way that worked last', () => {
  expect(choose({}, { known: { ...ways, last: 'out' } })).toEqual({
    endpoint: 'out',
    mayStay: true,
  });
});

test('a way that passes only probes keeps no other from its turn', () => {
  expect(choose({ tunnel: gone, answers: { inside: true } }, { now: 12_000 }).endpoint).toBe(
    'relay',
  );
});

test('while it is down, every way that there is has a turn', () => {
  expect(turns(ways)).toEqual(['in', 'out', 'relay']);
  expect(turns({ inside: 'in' })).toEqual(['in', 'in', 'in']);
});

test.each([
  ['the inside, before all else', { inside: true, outside: true }, true, 'in'],
  ['the public address, once that answers', { outside: true }, true, 'out'],
  ['another relay, when its own is gone', {}, false, 'relay'],
])('a relayed tunnel moves to %s', (_, answers, isRelayUp, endpoint) => {
  expect(choose({ answers, relayed: { isRelayUp } })).toEqual({ endpoint, mayStay: false });
});

test('every relay has a turn', () => {
  const tried = [12_000, 30_000, 48_000].map(now => relayOfTheMoment(['a', 'b'], now));
  expect([...tried, relayOfTheMoment([], 0)]).toEqual(['a', 'b', 'a', undefined]);
});

test("a relay's ports are each one gateway's, and none of ours", () => {
  expect(
    ['241.255.0.0', '241.255.1.2', '241.255.236.119', '241.255.236.120'].map(relayPortOf),
  ).toEqual([5000, 5258, 65535, undefined]);
  expect(['241.255.0.7:5001', '10.0.0.7:5001', '[::1]:1', undefined].map(relayAt)).toEqual([
    '241.255.0.7',
    undefined,
    undefined,
    undefined,
  ]);
});

test.each([
  ['moves once the new one answers', ['ipsec', 'vxlan'], up, true, true],
  ['stays while only the old one works', ['ipsec', 'vxlan'], up, false, false],
  ['stays through a short outage', ['ipsec', 'vxlan'], { silentMs: 5_000 }, false, false],
  ['moves when the peer has dropped the old one', ['ipsec'], { silentMs: 2_000 }, false, true],
  ['moves when the peer has long been off', ['vxlan'], gone, false, true],
])('in a change of cable, a tunnel %s', (_, cables, onFormer, isAnswering, expected) => {
  expect(leavesCable('vxlan', { cables }, onFormer, { isAnswering })).toBe(expected);
});
