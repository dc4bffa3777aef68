import { expect, test } from 'vitest';
import { chooseLeader } from './chooseLeader';
import { Liveness } from './Liveness';

const claim = { term: 1, holdsLease: true, ready: true, willing: true, reach: 1 };

function after(rounds, each = () => {}, liveness = new Liveness()) {
  for (let n = 0; n < rounds; n++) {
    liveness.nextRound();
    each(liveness, n);
  }
  return liveness;
}
const answer = liveness => liveness.onAnswer(claim, { round: liveness.round, roundTripMs: 2 });

test('a gateway is presumed reachable for six rounds, and is down after seven silent ones', () => {
  expect(after(6)).toMatchObject({ isReachable: true, isConfirmed: false });
  expect(after(7, undefined, after(3, answer)).isReachable).toBe(false);
});

test("its kernel's answers keep it reachable, but do not bring it back", () => {
  const knock = liveness => liveness.onKnock();
  expect(after(100, knock, after(1, answer))).toMatchObject({
    isReachable: true,
    isAnswering: false,
  });
  expect(after(5, knock, after(7)).isReachable).toBe(false);
});

test('a doubt that nothing answers ends it at once, and any sign clears the doubt', () => {
  const doubted = sign => {
    const liveness = Object.assign(after(1, answer), { isDoubted: true });
    sign(liveness);
    liveness.confirmDoubt();
    return liveness.isReachable;
  };
  expect([() => {}, answer, liveness => liveness.onKnock()].map(doubted)).toEqual([
    false,
    true,
    true,
  ]);
});

test('it is missed only when its kernel is silent too', () => {
  expect(after(4, undefined, after(1, answer)).isMissed).toBe(true);
  expect(after(9, liveness => liveness.onKnock(), after(1, answer)).isMissed).toBe(false);
});

test('loss is the share of unanswered probes', () => {
  expect(after(400, (liveness, n) => n % 4 && answer(liveness)).lossPercent).toBeCloseTo(25, 0);
});

test('the MTU falls once the full size stays away, and not on one lost probe', () => {
  const liveness = new Liveness();
  liveness.onSize(1420);
  after(4, undefined, liveness).onSize(1340);
  expect(liveness.mtu).toBe(1420);
  after(8, undefined, liveness).onSize(1340);
  expect(liveness.mtu).toBe(1340);
});

test.each([
  ['the highest term', { a: { term: 1 }, b: { term: 2 } }, 'b'],
  ['a standby over a holder that is out of reach', { a: undefined, b: { term: 0 } }, 'b'],
  ['a standby over a holder without a device', { a: { ready: false }, b: { term: 0 } }, 'b'],
  [
    'a willing standby over a cordoned one',
    { a: { term: 0, willing: false }, b: { term: 0 } },
    'b',
  ],
  ['the recorded holder when none is in reach', { b: undefined, a: undefined }, 'a'],
])('traffic goes to %s', (_what, claims, expected) => {
  const candidates = Object.keys(claims).map(node => ({ node, term: node === 'a' ? 1 : 0 }));
  const known = ({ node }) => ({
    isReachable: !!claims[node],
    claim: claims[node] && { ...claim, ...claims[node] },
  });
  expect(chooseLeader(candidates, known).node).toBe(expected);
});
