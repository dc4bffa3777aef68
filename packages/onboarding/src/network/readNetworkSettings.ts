import { builtinTypes, KubeClient, KubeObject, kubeType, listIfAny, Pod } from '@atoll/kube';
import { detectCni } from './detectCni';
import { KUBE_PROXY, NetworkSettings, NetworkSigns } from './NetworkSigns';

const withSpec = <Spec>(apiVersion: string, kind: string) =>
  kubeType<KubeObject & { spec?: Spec }>(apiVersion, kind);

/** Calico keeps its objects under one of these. */
export const CALICO_APIS = ['crd.projectcalico.org/v1', 'projectcalico.org/v3'];

interface PoolSpec {
  cidr: string;
  disabled?: boolean;
  disableBGPExport?: boolean;
  allowedUses?: string[];
}
interface CiliumNodeSpec {
  ipam?: { podCIDRs?: string[]; pools?: { allocated?: { cidrs?: string[] }[] } };
}
interface OpenShiftSpec {
  clusterNetwork?: { cidr: string }[];
  defaultNetwork?: { ovnKubernetesConfig?: { gatewayConfig?: { ipForwarding?: string } } };
}

const commandOf = (pod: Pod['spec']) =>
  pod?.containers.flatMap(({ command = [], args = [] }) => [...command, ...args]).join(' ');

async function podOf(client: KubeClient, { daemonSets }: NetworkSigns, name: RegExp) {
  const found = daemonSets.find(each => name.test(each.metadata.name));
  return found && (await client.get(builtinTypes.daemonSet, found.metadata))?.spec?.template.spec;
}

async function readProxy(client: KubeClient): Promise<NetworkSettings['proxy']> {
  const { namespace } = KUBE_PROXY;
  const file = await client.get(builtinTypes.configMap, { namespace, name: 'kube-proxy-config' });
  if (file?.data?.config) return { config: file.data.config };
  for (const label of ['component', 'k8s-app']) {
    const selection = { namespace, labelSelector: `${label}=kube-proxy`, limit: 1 };
    const [pod] = await listIfAny(client, builtinTypes.pod, selection);
    if (pod) return { command: commandOf(pod.spec) };
  }
  return undefined;
}

// A disabled pool keeps its pods, unless it only ever exempted a foreign range from masquerading.
const isForPods = ({ disabled, disableBGPExport, allowedUses }: PoolSpec) =>
  !(disabled && disableBGPExport) && (allowedUses?.some(use => use !== 'LoadBalancer') ?? true);

async function readCalico(
  client: KubeClient,
  signs: NetworkSigns,
): Promise<NetworkSettings['calico']> {
  const pod = await podOf(client, signs, /^calico-node$|canal$/);
  const byVariable = pod?.containers
    .flatMap(each => each.env ?? [])
    .some(({ name, value }) => name === 'FELIX_BPFENABLED' && value === 'true');
  for (const group of CALICO_APIS) {
    const [pools, blocks, configurations] = await Promise.all([
      listIfAny(client, withSpec<PoolSpec>(group, 'IPPool')),
      listIfAny(client, kubeType(group, 'BlockAffinity'), { limit: 1 }),
      listIfAny(client, withSpec<{ bpfEnabled?: boolean }>(group, 'FelixConfiguration')),
    ]);
    if (!pools.length && !configurations.length) continue;
    return {
      pools: pools.flatMap(({ spec }) => (spec && isForPods(spec) ? spec.cidr : [])),
      hasBlocks: blocks.length > 0,
      usesEbpf: Boolean(byVariable) || configurations.some(each => each.spec?.bpfEnabled),
    };
  }
  return { pools: [], hasBlocks: false, usesEbpf: Boolean(byVariable) };
}

async function readCilium(
  client: KubeClient,
  signs: NetworkSigns,
): Promise<NetworkSettings['cilium']> {
  const agent = signs.daemonSets.find(each => /^(cilium|anetd)$/.test(each.metadata.name));
  const [config, nodes] = await Promise.all([
    client.get(builtinTypes.configMap, {
      namespace: agent?.metadata.namespace,
      name: 'cilium-config',
    }),
    listIfAny(client, withSpec<CiliumNodeSpec>('cilium.io/v2', 'CiliumNode')),
  ]);
  const nodeRanges = nodes.flatMap(({ spec }) => [
    ...(spec?.ipam?.podCIDRs ?? []),
    ...(spec?.ipam?.pools?.allocated ?? []).flatMap(pool => pool.cidrs ?? []),
  ]);
  return config?.data && { config: config.data, nodeRanges };
}

async function readOpenShift(client: KubeClient): Promise<NetworkSettings['openShift']> {
  const read = async (group: string) =>
    (
      await client.get(withSpec<OpenShiftSpec>(`${group}.openshift.io/v1`, 'Network'), {
        name: 'cluster',
      })
    )?.spec;
  const [config, operator] = await Promise.all([read('config'), read('operator')]);
  return (
    config && {
      podCidrs: (config.clusterNetwork ?? []).map(each => each.cidr),
      ipForwarding: operator?.defaultNetwork?.ovnKubernetesConfig?.gatewayConfig?.ipForwarding,
    }
  );
}

/** Asks only for what the signs point to, so a plain kubeadm cluster costs no request. */
export async function readNetworkSettings(
  client: KubeClient,
  signs: NetworkSigns,
): Promise<NetworkSettings> {
  const cni = detectCni(signs);
  const needsProxy = signs.nodes.length > 0 && signs.kubeProxy?.data?.['config.conf'] === undefined;
  const mayBeOpenShift =
    cni === 'ovn-kubernetes' ||
    signs.nodes.some(node => node.metadata.labels?.['node.openshift.io/os_id']);
  const [proxy, calico, cilium, router, awsNode, openShift] = await Promise.all([
    needsProxy ? readProxy(client) : undefined,
    cni === 'calico' || cni === 'canal' ? readCalico(client, signs) : undefined,
    cni === 'cilium' ? readCilium(client, signs) : undefined,
    podOf(client, signs, /^kube-router$/),
    podOf(client, signs, /^aws-node$/),
    mayBeOpenShift ? readOpenShift(client) : undefined,
  ]);
  return {
    proxy,
    calico,
    cilium,
    openShift,
    awsNode: awsNode && { command: commandOf(awsNode) ?? '' },
    kubeRouter: router && { command: commandOf(router) ?? '' },
  };
}
