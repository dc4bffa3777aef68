import {
  Cluster,
  clusterKind,
  ClusterSet,
  clusterSetKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import {
  currentOutput,
  findGlobalCluster,
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
  ResourceReader,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { nextExpiryMs } from '@atoll/broker';
import { compact } from 'lodash';
import { completeEpoch } from '../broker/brokerEpoch';
import { brokerNamespaceOf, brokerObjects } from '../broker/brokerObjects';
import { memberTokens, tokensIssuedAt } from '../broker/memberTokens';
import { readBrokerTask } from '../broker/readBrokerTask';
import { clearBroker, strayNotices } from '../broker/strayGrants';
import { syncExportedServices } from '../exports/services/syncExportedServices';
import { MeshConfig } from '../readMeshConfig';
import { deliverProjects } from './deliverProjects';
import { installAgents } from './installAgents';
import { putBrokerInstall } from './installs';
import { memberStates } from './memberStates';
import { planSet } from './planSet';
import { syncClusterStatuses } from './syncClusterStatuses';
import { hideBrokerAddress, withoutBrokerAddress } from '../broker/hideBrokerAddress';

const byJoinedSet = ({ status }: Cluster) => compact([status.mesh?.clusterSet]);

/** Its members, those whose status still says that they are, and the global cluster. */
async function clustersOf(
  { metadata, spec }: ClusterSet,
  global: string,
  resources: ResourceReader,
) {
  const joined = await resources.list(clusterKind, { indexBy: byJoinedSet, keys: [metadata.name] });
  const names = new Set([global, ...spec.clusters, ...joined.map(each => each.metadata.name)]);
  return compact(
    await Promise.all([...names].sort().map(name => resources.get(clusterKind, { name }))),
  );
}

export async function reconcileClusterSet(
  set: ClusterSet,
  context: ReconcileContext,
  config: MeshConfig,
): Promise<ReconcileResult<ClusterSet['status']>> {
  const { metadata, spec } = set;
  const { resources } = context;
  const global = (await findGlobalCluster(resources))?.metadata.name;
  if (!global) return notReady('NoGlobalCluster', 'The broker needs the global cluster');

  const clusters = await clustersOf(set, global, resources);
  const brokerInstall = await putBrokerInstall(resources, global, config.brokerVersion);
  if (!brokerInstall.status.release) {
    return notReady(
      'InstallingBroker',
      hideBrokerAddress(`Broker: ${readyCondition(brokerInstall)?.message}`),
    );
  }

  const plan = planSet(spec, set.status, clusters, config);
  // What is allocated is stored before any agent hears of it.
  await resources.patchStatus(clusterSetKind, metadata, { ranges: plan.members });
  const namespace = brokerNamespaceOf(metadata.name);
  const seen = context.ask(global, readBrokerTask, { namespace });
  const broker = currentOutput(seen);
  const epoch = await completeEpoch(set, plan.members, { global, epoch: broker?.epoch }, context);
  const objects = brokerObjects(set, plan.members, epoch ?? set.status.brokerEpoch);
  const wanted = objects.map(manifest => ({ manifest }));
  const brokerProblem = undelivered(await context.deliver('broker', new Map([[global, wanted]])));

  const issuedAt = await tokensIssuedAt(set, config.tokenRotationMs, resources);
  const tokens = memberTokens(set, issuedAt, global, context);
  const agents = await installAgents(set, { clusters, tokens, config }, context);
  const untold = await deliverProjects(set, agents.haveToken, context);
  // Kubernetes deletes a token whose account is not there yet.
  const problem = withoutBrokerAddress(
    brokerProblem ?? undelivered(await tokens.keep(agents.haveToken)),
  );

  if (!broker)
    return notReady('BrokerUnknown', hideBrokerAddress(seen.error ?? 'Reading the broker'));
  if (!epoch)
    return problem ?? notReady('FillingBroker', 'Writing the members and grants to the broker');

  const { strays, error } = await clearBroker(set, { global, broker }, context);
  const now = Date.now();
  const { gateways, tunnels, reports, offers } = broker;
  const grants = broker.grants.map(each => each.spec);
  await syncExportedServices(set, resources, {
    offers,
    rules: { policy: { exports: spec.exports }, members: plan.members, grants, now },
    published: reports.filter(report => report.epoch === epoch).map(report => report.cluster),
  });

  const facts = { plan, waiting: agents.waiting, clusters, gateways, tunnels, reports, epoch };
  const members = memberStates(set, facts);
  await syncClusterStatuses(set, facts, members, resources);
  const lacking = members.filter(each => !each.ready).map(each => `${each.name}: ${each.message}`);
  const untilRotationMs = Date.parse(issuedAt) + config.tokenRotationMs - now;

  return {
    ...(problem ??
      (error ? notReady('Failed', hideBrokerAddress(error)) : undefined) ??
      agents.upgrade ??
      (lacking.length
        ? notReady('MembersNotReady', lacking.join('; '))
        : (untold ?? ready(members.length ? 'All members are joined' : 'It has no members')))),
    status: { brokerNamespace: namespace, members },
    notices: strayNotices(set, strays),
    requeueAfterMs: Math.min(
      nextExpiryMs(grants, now) ?? Infinity,

      agents.recheckMs,
      Math.max(untilRotationMs, 1),
    ),
  };
}
