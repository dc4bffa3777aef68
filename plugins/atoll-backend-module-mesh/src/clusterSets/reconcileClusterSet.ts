import { clusterKind, ClusterSet, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { activeGateway, nextExpiryMs } from '@atoll/broker';
import { brokerNamespaceOf, brokerObjects } from '../broker/brokerObjects';
import { readBroker } from '../broker/readBroker';
import { syncExportedServices } from '../exports/syncExportedServices';
import { MeshConfig } from '../readMeshConfig';
import { toMember } from './admitClusterSet';
import { installAgents } from './installAgents';
import { putBrokerInstall } from './installs';
import { planMembers } from './planMembers';
import { tunnelProblem } from './tunnelProblem';

export async function reconcileClusterSet(
  set: ClusterSet,
  context: ReconcileContext,
  config: MeshConfig,
): Promise<ReconcileResult<ClusterSet['status']>> {
  const { metadata, spec } = set;
  const { resources } = context;
  const clusters = await resources.list(clusterKind);
  const global = clusters.find(cluster => cluster.spec.role === 'global')?.metadata.name;
  if (!global) return notReady('NoGlobalCluster', 'The broker needs the global cluster');

  const brokerInstall = await putBrokerInstall(resources, global);
  if (!brokerInstall.status.release) {
    return notReady('InstallingBroker', `Broker: ${readyCondition(brokerInstall)?.message}`);
  }

  const listed = spec.clusters.flatMap(name => clusters.find(c => c.metadata.name === name) ?? []);
  const { members, overlapping, unaddressed } = planMembers(spec.cable, listed.map(toMember));
  const wanted = brokerObjects(set, members).map(manifest => ({ manifest }));
  const brokerStates = await context.deliver('broker', new Map([[global, wanted]]));
  const waiting = await installAgents(set, global, config, context);

  const broker = await readBroker(set, global, context);
  if (broker.unknown !== undefined) return notReady('BrokerUnknown', broker.unknown);
  const now = Date.now();
  const rules = { policy: { exports: spec.exports }, members, grants: broker.grants, now };
  await syncExportedServices(set, broker.services, rules, resources);

  for (const { metadata: cluster, status } of clusters) {
    if (spec.clusters.includes(cluster.name)) {
      const active =
        spec.cable === 'none' ? undefined : activeGateway(broker.gateways, cluster.name);
      const connectedTo = active?.connectedTo ?? [];
      const mesh = { clusterSet: metadata.name, activeGateway: active?.node, connectedTo };
      await resources.patchStatus(clusterKind, cluster, { mesh });
    } else if (status.mesh?.clusterSet === metadata.name) {
      await resources.patchStatus(clusterKind, cluster, { mesh: undefined });
    }
  }

  const routed = members.map(member => member.cluster);
  const states = [...new Set([...spec.clusters, ...waiting.keys()])].map(name => {
    const problem =
      overlapping.get(name) ??
      (unaddressed.has(name)
        ? 'Its pod range is not known. Set spec.network.podCidrs'
        : undefined) ??
      waiting.get(name) ??
      (spec.cable === 'none' ? undefined : tunnelProblem(name, routed, broker.gateways));
    return { name, ready: !problem, message: problem ?? 'Joined' };
  });
  const problems = states.filter(s => !s.ready).map(s => `${s.name}: ${s.message}`);
  return {
    ...(undelivered(brokerStates) ??
      (problems.length
        ? notReady('MembersNotReady', problems.join('; '))
        : ready(states.length ? 'All members are joined' : 'It has no members'))),
    status: { brokerNamespace: brokerNamespaceOf(metadata.name), members: states },
    requeueAfterMs: nextExpiryMs(broker.grants, now),
  };
}
