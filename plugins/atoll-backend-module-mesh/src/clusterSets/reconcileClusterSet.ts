import {
  clusterKind,
  ClusterSet,
  clusterSetKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, nextExpiryMs, parseRecords } from '@atoll/broker';
import { completeEpoch, liveEpoch } from '../broker/brokerEpoch';
import { brokerObjects } from '../broker/brokerObjects';
import { clearFormerMembers } from '../broker/clearFormerMembers';
import { isGlobal } from '../broker/findGlobalCluster';
import { memberTokens, tokensIssuedAt } from '../broker/memberTokens';
import { observeBroker } from '../broker/observeBroker';
import { settleStrayGrants, STRAY_GRACE_MS, strayNotices } from '../broker/strayGrants';
import { syncExportedServices } from '../exports/syncExportedServices';
import { MeshConfig } from '../readMeshConfig';
import { installAgents } from './installAgents';
import { putBrokerInstall } from './installs';
import { memberStates } from './memberStates';
import { planSet } from './planSet';
import { syncClusterStatuses } from './syncClusterStatuses';

const RECHECK_MS = 1_000;

export async function reconcileClusterSet(
  set: ClusterSet,
  context: ReconcileContext,
  config: MeshConfig,
): Promise<ReconcileResult<ClusterSet['status']>> {
  const { metadata, spec } = set;
  const { resources } = context;
  const clusters = await resources.list(clusterKind, {
    where: cluster =>
      isGlobal(cluster) ||
      spec.clusters.includes(cluster.metadata.name) ||
      cluster.status.mesh?.clusterSet === metadata.name,
  });
  const global = clusters.find(isGlobal)?.metadata.name;
  if (!global) return notReady('NoGlobalCluster', 'The broker needs the global cluster');

  const brokerInstall = await putBrokerInstall(resources, global, config.brokerVersion);
  if (!brokerInstall.status.release) {
    return notReady('InstallingBroker', `Broker: ${readyCondition(brokerInstall)?.message}`);
  }

  const plan = planSet(spec, set.status, clusters, config);
  // What is allocated is stored before any agent hears of it.
  await resources.patchStatus(clusterSetKind, metadata, { ranges: plan.members });
  const broker = await observeBroker(metadata.name, global, context);
  const epoch = await completeEpoch(set, plan.members, { global, broker }, context);
  const objects = brokerObjects(set, plan.members, epoch ?? set.status.brokerEpoch);
  const wanted = objects.map(manifest => ({ manifest }));
  const brokerProblem = undelivered(await context.deliver('broker', new Map([[global, wanted]])));

  const issuedAt = await tokensIssuedAt(set, config.tokenRotationMs, resources);
  const tokens = await memberTokens(set, issuedAt, global, context);
  const agents = await installAgents(set, { global, clusters, tokens, config }, context);
  // Kubernetes deletes a token whose account is not there yet.
  const problem = brokerProblem ?? undelivered(await tokens.keep(agents.haveToken));

  if (broker.unknown) return notReady('BrokerUnknown', broker.unknown);
  if (!epoch) {
    const filling = notReady('FillingBroker', 'Writing the members and grants to the broker');
    return { ...(problem ?? filling), requeueAfterMs: RECHECK_MS };
  }

  const client = await context.client(global);
  const strays = await settleStrayGrants(set, broker, resources, client);
  await clearFormerMembers(set, broker, client);
  const now = Date.now();
  const grants = parseRecords(brokerTypes.grant, broker.grants.items());
  const gateways = parseRecords(brokerTypes.gateway, broker.gateways.items());
  const tunnels = parseRecords(brokerTypes.tunnels, broker.tunnels.items());
  const reports = parseRecords(brokerTypes.report, broker.reports.items());
  await syncExportedServices(set, resources, {
    offers: parseRecords(brokerTypes.service, broker.services.items()),
    rules: { policy: { exports: spec.exports }, members: plan.members, grants, now },
    published: reports.filter(report => report.epoch === epoch).map(report => report.cluster),
    isIntact: async () => (await liveEpoch(client, broker.namespace)) === epoch,
  });

  const facts = { plan, waiting: agents.waiting, clusters, gateways, tunnels, reports, epoch };
  const members = memberStates(set, facts);
  await syncClusterStatuses(set, facts, members, resources);
  const lacking = members.filter(each => !each.ready).map(each => `${each.name}: ${each.message}`);
  const untilRotationMs = Date.parse(issuedAt) + config.tokenRotationMs - now;
  const notices = strayNotices(set, strays, now);
  const untilNoticeMs = strays.length && !notices.length ? STRAY_GRACE_MS : Infinity;
  return {
    ...(problem ??
      agents.upgrade ??
      (lacking.length
        ? notReady('MembersNotReady', lacking.join('; '))
        : ready(members.length ? 'All members are joined' : 'It has no members'))),
    status: { brokerNamespace: broker.namespace, members },
    notices,
    requeueAfterMs: Math.min(
      nextExpiryMs(grants, now) ?? Infinity,
      untilNoticeMs,
      agents.recheckMs,
      Math.max(untilRotationMs, 1),
    ),
  };
}
