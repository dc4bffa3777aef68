import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  Readiness,
  ready,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeClient, messageOf } from '@atoll/kube';
import {
  certificateExpiry,
  describeNetwork,
  diagnoseConnection,
  KUBE_PROXY,
  readNetworkSettings,
  readVersion,
} from '@atoll/onboarding';
import { Hub } from '../../Hub';
import { HUB_ACTOR } from '../../reconcile/TrackedResources';
import { capabilitiesOf } from '../capabilitiesOf';
import { judgeVersion } from '../judgeVersion';
import { CONNECTOR } from '../registration/joinCommand';
import { rotateToken } from '../rotateToken';
import { reconcileWorkload } from '../workloadClusters';
import { clusterNotices } from './clusterNotices';
import { describeNodes } from './describeNodes';
import { probeIntervalMs } from './probeIntervalMs';
import { readServiceCidrs } from './readServiceCidrs';

type Result = ReconcileResult<Cluster['status']>;

function awaitingJoin({ metadata, status: { registration } }: Cluster): Readiness {
  const again = `Make another with "atollctl register ${metadata.name}"`;
  if (!registration) return notReady('JoinRevoked', `Its join command was revoked. ${again}`);
  if (Date.parse(registration.expiresAt) <= Date.now()) {
    return notReady('JoinExpired', `Its join command has expired. ${again}`);
  }
  return registration.problem
    ? notReady('JoinRefused', registration.problem)
    : notReady('AwaitingJoin', 'Run its join command on the cluster');
}

function failure(error: unknown, { status }: Cluster): Readiness {
  const { reason, message, remedy } = diagnoseConnection(error);
  if (status.connection?.mode !== 'registered') return notReady(reason, `${message}. ${remedy}`);
  return notReady(
    reason,
    reason === 'Unreachable'
      ? `It does not answer through its connector. If the cluster runs, read the log of the pod in its namespace ${CONNECTOR}`
      : `${message}. Register it again`,
  );
}

function earliestExpiry(client: KubeClient): string | undefined {
  const ends = [client.certificateExpiry, certificateExpiry(client.connection.ca)];
  return ends.flatMap(end => end?.toISOString() ?? []).sort()[0];
}

async function probe(hub: Hub, cluster: Cluster, context: ReconcileContext): Promise<Result> {
  const { name } = cluster.metadata;
  const client = await context.client(name);
  const nodes = await context.observe(name, builtinTypes.node);
  const proxy = await context.observe(name, builtinTypes.configMap, {
    namespace: KUBE_PROXY.namespace,
    fieldSelector: `metadata.name=${KUBE_PROXY.name}`,
  });
  const daemonSets = await context.observe(name, builtinTypes.daemonSet, { metadataOnly: true });
  const apiServers = await context.observe(name, builtinTypes.endpointSlice, {
    namespace: 'default',
    fieldSelector: 'metadata.name=kubernetes',
  });

  let version, serviceCidrs;
  try {
    version = await readVersion(client);
    serviceCidrs = await readServiceCidrs(client, cluster.status.network?.serviceCidrs);
    await hub.fence.inspect(name, client);
  } catch (error) {
    return failure(error, cluster);
  }
  const { standing, message } = judgeVersion(version, hub.config.versions);
  const connected = ready(standing === 'tested' ? 'Connected' : `Connected, but ${message}`);
  const unread = [nodes, proxy, daemonSets, apiServers].find(each => !each.synced);
  if (unread) {
    return cluster.status.nodes
      ? connected
      : notReady('Connecting', unread.error ?? 'Reading its nodes');
  }
  const signs = {
    nodes: nodes.items(),
    daemonSets: daemonSets.items(),
    kubeProxy: proxy.get(KUBE_PROXY),
  };
  const apiHosts = [
    ...apiServers
      .items()
      .flatMap(slice => slice.endpoints ?? [])
      .flatMap(each => each.addresses),
    URL.parse(cluster.status.connection?.server ?? '')?.hostname ?? '',
  ];
  const status = {
    version,
    certificateExpiresAt: earliestExpiry(client),
    ...describeNodes(version, nodes.items()),
  };
  try {
    const facts = { ...signs, ...(await readNetworkSettings(client, signs)) };
    const network = describeNetwork(facts, { serviceCidrs, apiHosts });
    return { ...connected, status: { ...status, ...network } };
  } catch (error) {
    // What was last known of its network stands.
    const message = `${connected.message}. Its CNI's settings cannot be read: ${messageOf(error)}`;
    return { ...connected, message, status };
  }
}

/** A cluster that does not answer keeps the status that it last had. */
export async function reconcileCluster(
  hub: Hub,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<Result> {
  const { metadata, spec, status } = cluster;
  const result: Result = status.identity
    ? await probe(hub, cluster, context)
    : awaitingJoin(cluster);
  const made =
    spec.role === 'workload'
      ? await reconcileWorkload(
          hub,
          { ...cluster, status: { ...status, ...result.status } },
          context,
        )
      : undefined;

  const now = Date.now();
  let rotationProblem;
  if (result.ready && now - Date.parse(status.tokenIssuedAt ?? '') >= hub.config.tokenRotationMs) {
    rotationProblem = await rotateToken(hub, metadata.name, HUB_ACTOR).then(
      () => undefined,
      messageOf,
    );
  }
  const fleetSize = hub.store.cache.list(clusterKind.kind).length;
  const findings = { ...result, ...result.status, rotationProblem };
  return {
    // That a cluster does not answer matters more than what is being done to it.
    ...(made && (!status.identity || (result.ready && !made.ready)) ? made : result),
    status: { ...result.status, ...made?.status, capabilities: capabilitiesOf(spec, hub.config) },
    notices: [
      ...clusterNotices(cluster, findings, { ...hub.config, now }),
      ...(made?.notices ?? []),
    ],
    requeueAfterMs:
      made?.requeueAfterMs ?? probeIntervalMs(result.ready ? fleetSize : 1, Math.random()),
  };
}
