import {
  Cluster,
  clusterKind,
  ClusterSet,
  clusterSetKind,
  refuse,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import {
  findGlobalCluster,
  requireResource,
  ResourceReader,
  setOf,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { cidrsOverlap, IPSEC_RANGE, PROBE_RANGE } from '@atoll/broker';
import { MeshConfig } from '../readMeshConfig';
import { MemberPlan } from './planMembers';
import { isEarlyVersion, planSet } from './planSet';

// kube-proxy takes no endpoint from these, and the last is the gateways'.
const UNUSABLE = [
  '0.0.0.0/8',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '224.0.0.0/4',
  '255.255.255.255/32',
  PROBE_RANGE,
];

/** What a change would newly break. What is broken already must not block its own repair. */
function newProblems(before: MemberPlan | undefined, after: MemberPlan): [string, string][] {
  const known = new Map([...(before?.refused ?? []), ...(before?.warnings ?? [])]);
  return [...after.refused, ...after.warnings].filter(
    ([name, problem]) => known.get(name) !== problem,
  );
}

function checkSettings(spec: ClusterSet['spec'], previous?: ClusterSet['spec']): void {
  for (const field of ['globalnet', 'globalPool'] as const) {
    if (previous && spec[field] !== previous[field]) {
      refuse(`spec.${field}`, 'is fixed when the set is made. Delete the set, and make it again');
    }
  }
  const { globalPool } = spec;
  if (globalPool && !spec.globalnet) refuse('spec.globalPool', 'needs globalnet: true');
  const reserved = spec.cable === 'ipsec' ? [...UNUSABLE, IPSEC_RANGE] : UNUSABLE;
  const unusable = globalPool && reserved.find(each => cidrsOverlap(each, globalPool));
  if (unusable) refuse('spec.globalPool', `overlaps ${unusable}, which is reserved`);
  if (spec.cable !== 'none') return;
  const needsGateways = 'needs gateways, and cable: none has none';
  if (spec.network === 'exports-only') refuse('spec.network', `exports-only ${needsGateways}`);
  if (spec.globalnet) refuse('spec.globalnet', `Globalnet ${needsGateways}`);
}

/** Early agents cannot read a policy that names this cable, and would stop following the broker. */
function checkAgentsKnowIpsec(spec: ClusterSet['spec'], status?: ClusterSet['status']): void {
  const isEarly =
    [status?.agents?.version, spec.agents?.version].some(isEarlyVersion) ||
    status?.members?.some(member => member.predatesProjects);
  if (spec.cable === 'ipsec' && isEarly)
    refuse(
      'spec.cable',
      'ipsec needs agents of 0.2.0 or later on all members. Run "atollctl upgrade --set" first',
    );
}

export async function admitClusterSet(
  { input: { metadata, spec }, previous }: Write<ClusterSet['spec'], ClusterSet['status']>,
  resources: ResourceReader,
  config: MeshConfig,
): Promise<void> {
  checkSettings(spec, previous?.spec);
  checkAgentsKnowIpsec(spec, previous?.status);
  const versions = new Set(
    [config.newestAgents, previous?.status.agents, previous?.spec.agents].flatMap(
      each => each?.version ?? [],
    ),
  );
  if (spec.agents?.version && !versions.has(spec.agents.version)) {
    refuse(
      'spec.agents.version',
      `this hub has no ${spec.agents.version}. It has: ${[...versions].join(', ')}`,
    );
  }
  if (!(await findGlobalCluster(resources))) {
    refuse('', 'A cluster set needs the global cluster for its broker. Import one with --global');
  }

  const others = (await resources.list(clusterSetKind)).filter(
    s => s.metadata.name !== metadata.name,
  );
  for (const [index, name] of spec.clusters.entries()) {
    const field = `spec.clusters[${index}]`;
    await requireResource(resources, clusterKind, { name }, field);
    const taken = setOfCluster(others, name);
    if (taken) refuse(field, `${name} is in cluster set "${taken.metadata.name}" already`);
  }

  const clusters = await resources.list(clusterKind);
  const before = previous && planSet(previous.spec, previous.status, clusters, config);
  // Members that joined without a cable have had no preflight.
  const joined = previous?.spec.cable === 'none' ? undefined : before?.members;
  const after = planSet(
    spec,
    { ranges: joined, agents: previous?.status.agents },
    clusters,
    config,
  );
  for (const [name, problem] of newProblems(before, after)) {
    refuse(`spec.clusters[${spec.clusters.indexOf(name)}]`, problem);
  }
}

/** A member's ranges must not be changed into ones that would keep it out. */
export async function admitMemberRanges(
  { input, previous }: Write<Cluster['spec'], Cluster['status']>,
  resources: ResourceReader,
  config: MeshConfig,
): Promise<void> {
  const set = await setOf(resources, input.metadata.name);
  if (!set || !previous) return;
  const clusters = await resources.list(clusterKind);
  const changed = clusters.map(each =>
    each.metadata.name === input.metadata.name ? { ...each, spec: input.spec } : each,
  );
  const plan = (all: Cluster[]) => planSet(set.spec, set.status, all, config);
  for (const [, problem] of newProblems(plan(clusters), plan(changed))) refuse('spec', problem);
}
