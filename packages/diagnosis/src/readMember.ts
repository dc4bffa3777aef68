import { LOCAL_STATE, MESH_NAMESPACE, parseLocalState } from '@atoll/broker';
import { builtinTypes, KubeClient, readSecretKey } from '@atoll/kube';
import { describeNetwork, KUBE_PROXY, readNetworkSettings } from '@atoll/onboarding';

const namespace = MESH_NAMESPACE;

/** Who a cluster is in its set. Nothing if it runs no mesh agents. */
export async function readIdentity(client: KubeClient) {
  const discovery = await client.get(builtinTypes.deployment, {
    namespace,
    name: 'atoll-discovery',
  });
  const { containers: [container] = [], imagePullSecrets } = discovery?.spec?.template.spec ?? {};
  const cluster = container?.env?.find(each => each.name === 'ATOLL_CLUSTER')?.value;
  if (!cluster) return undefined;
  const secret = await client.get(builtinTypes.secret, { namespace, name: 'atoll-broker' });
  return {
    cluster,
    image: container?.image,
    imagePullSecrets,
    brokerNamespace: readSecretKey(secret, 'namespace'),
  };
}

/** What a diagnosis needs of one member. It changes nothing. */
export async function readMember(client: KubeClient) {
  const [nodes, pods, daemonSets, kubeProxy, state, dnsSlices, services] = await Promise.all([
    client.list(builtinTypes.node),
    client.list(builtinTypes.pod, { namespace }),
    client.list(builtinTypes.daemonSet, { metadataOnly: true }),
    client.get(builtinTypes.configMap, KUBE_PROXY),
    client.get(builtinTypes.configMap, { namespace, name: LOCAL_STATE }),
    client.list(builtinTypes.endpointSlice, {
      namespace: 'kube-system',
      labelSelector: 'k8s-app=kube-dns',
    }),
    client.list(builtinTypes.service, {
      namespace,
      labelSelector: 'app.kubernetes.io/component=load-balancer',
    }),
  ]);
  const signs = { kubeProxy, nodes: nodes.items, daemonSets: daemonSets.items };
  const settings = await readNetworkSettings(client, signs);
  const own = daemonSets.items.filter(each => each.metadata.namespace === namespace);
  const has = (name: string) => own.some(each => each.metadata.name === name);
  return {
    nodes: nodes.items,
    pods: pods.items,
    hasGateways: has('atoll-gateway'),
    hasTunnelDevices: has('atoll-tunnel-device'),
    /** The gateway nodes whose load balancer has no address. */
    pendingLoadBalancers: services.items
      .filter(each => !each.status?.loadBalancer?.ingress?.length)
      .flatMap(each => each.metadata.annotations?.['atoll.dev/node'] ?? []),
    state: parseLocalState(state),
    /** False also where the cluster's DNS goes by another name. */
    isClusterDnsDown:
      dnsSlices.items.length > 0 &&
      !dnsSlices.items.some(slice =>
        slice.endpoints?.some(each => each.conditions?.ready !== false),
      ),
    dataplane: describeNetwork({ ...signs, ...settings }).dataplane,
  };
}

export type MemberFacts = Awaited<ReturnType<typeof readMember>>;
