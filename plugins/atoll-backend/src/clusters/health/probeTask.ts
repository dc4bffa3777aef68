import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeClient, messageOf } from '@atoll/kube';
import {
  certificateExpiry,
  describeNetwork,
  diagnoseConnection,
  KUBE_PROXY,
  readNetworkSettings,
  readVersion,
} from '@atoll/onboarding';
import { WriteHolds } from '../../recovery/WriteHolds';
import { Store } from '../../store/Store';
import { describeNodes } from './describeNodes';
import { probeIntervalMs } from './probeIntervalMs';
import { readServiceCidrs } from './readServiceCidrs';

export interface ProbeOrder {
  /** A new credential is looked at anew. */
  tokenIssuedAt?: string;
  server?: string;
}

export interface ProbeReport {
  failure?: ReturnType<typeof diagnoseConnection>;
  version?: string;
  /** Why there are no `facts`, or none of its network. */
  unread?: string;
  facts?: Partial<Cluster['status']>;
  serviceCidrs?: string[];
}

function earliestExpiry(client: KubeClient): string | undefined {
  const ends = [client.certificateExpiry, certificateExpiry(client.connection.ca)];
  return ends.flatMap(end => end?.toISOString() ?? []).sort()[0];
}

async function watchSigns(context: TaskContext) {
  const [nodes, proxy, daemonSets, apiServers] = await Promise.all([
    context.watch(builtinTypes.node),
    context.watch(builtinTypes.configMap, {
      namespace: KUBE_PROXY.namespace,
      fieldSelector: `metadata.name=${KUBE_PROXY.name}`,
    }),
    context.watch(builtinTypes.daemonSet, { metadataOnly: true }),
    context.watch(builtinTypes.endpointSlice, {
      namespace: 'default',
      fieldSelector: 'metadata.name=kubernetes',
    }),
  ]);
  return { nodes, proxy, daemonSets, apiServers };
}

async function probe(
  store: Store,
  holds: WriteHolds,
  { server = '' }: ProbeOrder,
  context: TaskContext<ProbeReport>,
): Promise<ProbeReport> {
  const client = await context.client();
  const watching = watchSigns(context).catch(messageOf);
  let { serviceCidrs } = context.previous ?? {};
  let version;
  try {
    version = await readVersion(client);
    serviceCidrs = await readServiceCidrs(client, serviceCidrs);
    await holds.inspect(context.cluster, client);
  } catch (error) {
    if (store.watch.isToBlame(error)) throw error;
    return { failure: diagnoseConnection(error), serviceCidrs };
  }
  const watched = await watching;
  if (typeof watched === 'string') return { version, serviceCidrs, unread: watched };

  const nodes = watched.nodes.items();
  const signs = {
    nodes,
    daemonSets: watched.daemonSets.items(),
    kubeProxy: watched.proxy.get(KUBE_PROXY),
  };
  const endpoints = watched.apiServers.items().flatMap(slice => slice.endpoints ?? []);
  const apiHosts = [
    ...endpoints.flatMap(each => each.addresses),
    URL.parse(server)?.hostname ?? '',
  ];
  const facts = {
    version,
    certificateExpiresAt: earliestExpiry(client),
    ...describeNodes(version, nodes),
  };
  try {
    const settings = await readNetworkSettings(client, signs);
    const network = describeNetwork({ ...signs, ...settings }, { serviceCidrs, apiHosts });
    return { version, serviceCidrs, facts: { ...facts, ...network } };
  } catch (error) {
    return { version, serviceCidrs, facts, unread: messageOf(error) };
  }
}

/** Asks whether a cluster answers, and what it is. */
export const probeTask = (
  store: Store,
  holds: WriteHolds,
): ClusterTask<ProbeOrder, ProbeReport> => ({
  name: 'probe',
  async run(order, context) {
    const output = await probe(store, holds, order, context);
    const fleetSize = output.failure ? 1 : store.cache.count(clusterKind.kind);
    return { output, requeueAfterMs: probeIntervalMs(fleetSize, Math.random()) };
  },
});
