import {
  Cluster,
  clusterKind,
  ClusterSet,
  clusterSetKind,
  networkOf,
  refuse,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { AdmissionCheck, requireResource } from '@atoll/backstage-plugin-atoll-node';
import { findGlobalCluster } from '../broker/findGlobalCluster';
import { planMembers } from './planMembers';

export const toMember = (cluster: Cluster) => ({
  cluster: cluster.metadata.name,
  ...networkOf(cluster),
});

export const admitClusterSet: AdmissionCheck<ClusterSet['spec'], unknown> = async (
  { input: { metadata, spec } },
  resources,
) => {
  if (spec.network === 'exports-only') refuse('spec.network', 'this release supports only flat');
  if (spec.cable === 'vxlan') refuse('spec.cable', 'this release supports wireguard and none');
  if (spec.globalnet) refuse('spec.globalnet', 'this release does not have Globalnet');
  if (!(await findGlobalCluster(resources))) {
    refuse('', 'A cluster set needs the global cluster for its broker. Import one with --global');
  }

  const others = (await resources.list(clusterSetKind)).filter(
    s => s.metadata.name !== metadata.name,
  );
  const clusters = [];
  for (const [index, name] of spec.clusters.entries()) {
    const field = `spec.clusters[${index}]`;
    clusters.push(await requireResource(resources, clusterKind, { name }, field));
    const taken = setOfCluster(others, name);
    if (taken) refuse(field, `${name} is in cluster set "${taken.metadata.name}" already`);
  }
  for (const [name, clash] of planMembers(spec.cable, clusters.map(toMember)).overlapping) {
    refuse(`spec.clusters[${spec.clusters.indexOf(name)}]`, clash);
  }
};

/** A member's ranges must not be overridden into those of another. */
export const admitMemberRanges: AdmissionCheck<Cluster['spec'], unknown> = async (
  { input, previous },
  resources,
) => {
  const set = setOfCluster(await resources.list(clusterSetKind), input.metadata.name);
  if (!set || !previous || !input.spec.network) return;
  const changed = toMember({ ...previous, spec: input.spec });
  for (const name of set.spec.clusters.filter(other => other !== changed.cluster)) {
    const other = await resources.get(clusterKind, { name });
    const plan = other && planMembers(set.spec.cable, [toMember(other), changed]);
    for (const clash of plan?.overlapping.values() ?? []) refuse('spec.network', clash);
  }
};
