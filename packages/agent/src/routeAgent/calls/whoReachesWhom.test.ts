import { parseCallRules, toCallRulesConfigMaps } from '@atoll/broker';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planOpenings } from '../../gateway/firewall/planOpenings';
import { NOBODY } from './callTable';
import { Numbers } from './Numbers';
import { planGrantSets, planPodSets } from './planCallSets';

const CLUSTERS = ['east', 'west', 'north'];
const PROJECTS = ['shop', 'billing', 'ads'];
const PORTS = [80, 81];
const YEARS = ['2030', '2032'];
const rangeOf = cluster => `10.${CLUSTERS.indexOf(cluster)}.0.0/16`;
const at = (cluster, host) => rangeOf(cluster).replace('0/16', host);
const toPorts = numbers => numbers.map(port => ({ name: `p${port}`, protocol: 'TCP', port }));

const optional = arbitrary => fc.option(arbitrary, { nil: undefined });
const some = values => fc.subarray(values, { minLength: 1 });
const service = fc.constantFrom('api', 'db');
const worlds = fc.record({
  // Two services may have a pod in common.
  exports: fc.uniqueArray(
    fc.record({ service, cluster: fc.constantFrom(...CLUSTERS), hosts: some([1, 2]) }),
    { minLength: 1, selector: each => `${each.service} ${each.cluster}` },
  ),
  grants: fc.array(
    fc.record({
      service,
      from: some(CLUSTERS),
      ports: some(PORTS),
      consumers: optional(some(CLUSTERS)),
      projects: optional(fc.subarray(PROJECTS)),
      year: optional(fc.constantFrom(...YEARS)),
    }),
    { minLength: 1, maxLength: 5 },
  ),
  tooOld: fc.subarray(CLUSTERS, { maxLength: 1 }),
  // The old gateway's record is then not written yet. Once it is, its packets may carry any time to live.
  isRollingBack: fc.boolean(),
  // The gateways' word may be older than the nodes' clock.
  nodeYear: fc.constantFrom('2029', '2031'),
});

/** Who may reach whom, as the docs say it. */
const mayCall = ({ exports, grants, tooOld, nodeYear }, caller, { cluster, host, port }) =>
  grants.some(
    grant =>
      exports.some(
        each =>
          each.service === grant.service && each.cluster === cluster && each.hosts.includes(host),
      ) &&
      grant.from.includes(cluster) &&
      grant.ports.includes(port) &&
      (grant.consumers ?? CLUSTERS).includes(caller.cluster) &&
      (grant.year ?? '9999') > nodeYear &&
      (!grant.projects ||
        (grant.projects.includes(caller.project) && !tooOld.includes(caller.cluster))),
  );

const toRecords = ({ exports, grants }) => ({
  policy: { exports: 'approval' },
  members: CLUSTERS.map(cluster => ({ cluster, podCidrs: [rangeOf(cluster)], serviceCidrs: [] })),
  grants: grants.map(({ service, from, ports, consumers, projects, year }) => ({
    ...{ namespace: 'web', service, expiresAt: year && `${year}-01-01T00:00:00Z` },
    sources: from.map(cluster => ({ cluster, ports: toPorts(ports), selector: {} })),
    ...(projects ? { consumers: [], only: { projects, consumers } } : { consumers }),
  })),
  services: exports.map(each => ({
    ...each,
    namespace: 'web',
    ports: toPorts(PORTS),
    selector: {},
  })),
  endpoints: exports.map(each => ({
    ...{ ...each, namespace: 'web', ports: toPorts(PORTS) },
    endpoints: each.hosts.map(host => ({ address: at(each.cluster, host) })),
  })),
});

/** What a node of that cluster has in its table, with a pod of each project and one of none. */
function nodeOf(cluster, world, gatewayYear) {
  const rules = planOpenings(cluster, toRecords(world), {
    now: Date.parse(gatewayYear),
    tooOld: world.isRollingBack ? [] : world.tooOld,
  });
  const parts = toCallRulesConfigMaps('atoll-mesh', rules).map(parseCallRules);
  const numberOf = new Numbers().of;
  const pods = [...PROJECTS, undefined].map((project, n) => ({
    ...{ cluster, project, namespace: `${project}-web` },
    ...{ address: at(cluster, 100 + n), device: `veth${n}` },
  }));
  const projects = new Map(PROJECTS.map(each => [`${each}-web`, each]));
  const sets = {
    ...planGrantSets(parts, new Set(PROJECTS), Date.parse(world.nodeYear), numberOf),
    ...planPodSets(pods, projects, numberOf).routed,
  };
  const lookUp = (map, key) =>
    [...sets[map]].find(each => each.startsWith(`${key} : `))?.split(' : ')[1];
  return {
    pods,
    letsOut: ({ address, device }, target) =>
      sets.open.has(target) ||
      sets.granted.has(`${lookUp('by-device', `${address} . "${device}"`) ?? NOBODY} . ${target}`),
    letsIn: (from, target) => sets.served.has(`${lookUp('members', rangeOf(from))} . ${target}`),
    passesGateway: (from, target, isVouchedFor) =>
      rules.served.some(
        ({ callers, targets, isLimited }) =>
          callers.includes(rangeOf(from)) &&
          targets.includes(target) &&
          (isVouchedFor || !isLimited),
      ),
  };
}

test('the rules of both ends admit a call exactly when a grant does', () => {
  const seen = { true: 0, false: 0 };
  fc.assert(
    fc.property(worlds, world => {
      for (const from of CLUSTERS) {
        const isOld = world.tooOld.includes(from);
        const source = nodeOf(from, world, '2029');
        for (const cluster of CLUSTERS.filter(each => each !== from)) {
          const destination = nodeOf(cluster, world, world.nodeYear);
          for (const [host, port] of [1, 2].flatMap(each => PORTS.map(one => [each, one]))) {
            const target = `${at(cluster, host)} . 6 . ${port}`;
            // The last has the first pod's address, and a device of its own.
            const heir = { ...source.pods[0], project: undefined, device: 'veth9' };
            for (const pod of [...source.pods, heir]) {
              const passes =
                (isOld || source.letsOut(pod, target)) &&
                destination.passesGateway(from, target, !isOld || !world.isRollingBack) &&
                destination.letsIn(from, target);
              expect(passes).toBe(mayCall(world, pod, { cluster, host, port }));
              seen[passes]++;
            }
          }
        }
      }
    }),
    { seed: 1, numRuns: 150 },
  );
  expect(Math.min(seen.true, seen.false)).toBeGreaterThan(500);
});
