import { cidrContains, cidrsOverlap, routedCidrs, sizeOf } from '@atoll/broker';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planMembers } from './planMembers';

const cidr = fc
  .tuple(fc.nat(7), fc.integer({ min: 13, max: 16 }))
  .map(([n, bits]) => `10.${n}.0.0/${bits}`);

/** The second octets that a range covers. */
function octetsOf(range) {
  const size = 2 ** (16 - Number(range.split('/')[1]));
  const first = Math.floor(Number(range.split('.')[1]) / size) * size;
  return Array.from({ length: size }, (_, offset) => first + offset);
}

test('a cluster is a member exactly when no earlier member has one of its addresses', () => {
  fc.assert(
    fc.property(fc.array(cidr), ranges => {
      const clusters = ranges.map((range, n) => ({
        cluster: `c${n}`,
        podCidrs: [range],
        serviceCidrs: [],
      }));
      const plan = planMembers({ cable: 'wireguard', candidates: clusters });
      const taken = new Set();
      ranges.forEach((range, n) => {
        const isFree = octetsOf(range).every(octet => !taken.has(octet));
        expect(plan.members.some(member => member.cluster === `c${n}`)).toBe(isFree);
        expect(plan.refused.has(`c${n}`)).toBe(!isFree);
        if (isFree) for (const octet of octetsOf(range)) taken.add(octet);
      });
    }),
    { seed: 1 },
  );
});

test('of two members with one Service range, the first to join keeps its route', () => {
  const [first, second] = [1, 2].map(n => ({
    cluster: `c${n}`,
    podCidrs: [`10.${n}.0.0/16`],
    serviceCidrs: ['10.96.0.0/12'],
  }));
  const plan = (candidates, joined) => planMembers({ cable: 'wireguard', candidates, joined });
  const { members } = plan([first, second]);
  expect(members.map(routedCidrs)).toEqual([['10.1.0.0/16', '10.96.0.0/12'], ['10.2.0.0/16']]);
  expect(plan([second, first], members).members).toEqual(members);

  const onServices = { cluster: 'c3', podCidrs: ['10.100.0.0/16'], serviceCidrs: [] };
  expect(plan([first, onServices]).refused.get('c3')).toContain('overlaps 10.96.0.0/12 of c1');
  expect(plan([onServices, first]).refused.get('c1')).toContain('overlaps 10.100.0.0/16 of c3');
});

test('a member whose subnet turns out to be taken displaces nobody', () => {
  const vpc = { cluster: 'vpc', podCidrs: [], serviceCidrs: [], sharesSubnet: true };
  const other = { cluster: 'other', podCidrs: ['10.1.0.0/16'], serviceCidrs: [] };
  const { members: joined, unaddressed } = planMembers({
    cable: 'wireguard',
    candidates: [vpc, other],
  });
  expect([joined.length, [...unaddressed]]).toEqual([2, ['vpc']]);
  const candidates = [{ ...vpc, podCidrs: ['10.1.16.0/20'] }, other];
  expect([...planMembers({ cable: 'wireguard', candidates, joined }).refused.keys()]).toEqual([
    'vpc',
  ]);
});

test("a member's own nodes and the broker may be among its pods", () => {
  const hosts = new Map([
    ['10.0.3.4', 'a node'],
    ['192.0.2.1', 'its API server'],
  ]);
  const candidates = [{ cluster: 'vpc', podCidrs: ['10.0.0.0/16'], serviceCidrs: [], hosts }];
  const plan = planMembers({ cable: 'wireguard', candidates, brokerAddresses: ['10.0.9.9'] });
  expect(plan.members).toMatchObject([{ hosts: ['10.0.3.4', '10.0.9.9'] }]);
});

test('global ranges fit their local ones, never overlap, and stay while members come and go', () => {
  const rounds = fc.array(fc.uniqueArray(fc.nat(5)), { maxLength: 6 });
  fc.assert(
    fc.property(fc.array(cidr, { minLength: 6, maxLength: 6 }), rounds, (ranges, memberships) => {
      let joined = [];
      for (const numbers of memberships) {
        const candidates = numbers.map(n => ({
          cluster: `c${n}`,
          podCidrs: [ranges[n]],
          serviceCidrs: [],
        }));
        const settings = { cable: 'wireguard', globalnet: true, globalPool: '242.0.0.0/12' };
        const { members, refused } = planMembers({ ...settings, candidates, joined });
        const stayed = joined.filter(old => candidates.some(each => each.cluster === old.cluster));
        expect(members).toEqual(expect.arrayContaining(stayed));
        for (const reason of refused.values()) expect(reason).toContain('has no room left');

        const given = members.flatMap(each => [each.probeCidr, each.globalCidrs[0].global]);
        expect(
          given.filter((one, at) => given.slice(0, at).some(other => cidrsOverlap(one, other))),
        ).toEqual([]);
        for (const { local, global } of members.flatMap(each => each.globalCidrs)) {
          expect(sizeOf(global)).toBe(sizeOf(local));
          expect(cidrContains('242.0.0.0/12', global.split('/')[0])).toBe(true);
        }
        joined = members;
      }
    }),
    { seed: 1 },
  );
});

test('a route over a node keeps a newcomer out, and only warns of a member', () => {
  const vpc = { cluster: 'vpc', podCidrs: ['10.0.0.0/16'], serviceCidrs: [] };
  const other = {
    cluster: 'other',
    podCidrs: ['10.1.0.0/16'],
    serviceCidrs: [],
    hosts: new Map([['10.0.3.4', 'a node of other']]),
  };
  const problem = expect.stringContaining(
    '10.0.0.0/16 of vpc would cover a node of other at 10.0.3.4',
  );
  const plan = joined => planMembers({ cable: 'wireguard', candidates: [vpc, other], joined });
  expect([...plan([other]).refused]).toEqual([['vpc', problem]]);
  expect([...plan([vpc]).refused]).toEqual([['other', problem]]);
  expect(plan([vpc, other])).toMatchObject({
    members: { length: 2 },
    warnings: new Map([['other', problem]]),
  });
});
