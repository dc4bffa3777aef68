import { detectCni } from './detectCni';
import { flagOf, kubeProxySettings } from './kubeProxySettings';
import { NetworkFacts } from './NetworkSigns';

const hasDaemonSet = ({ daemonSets }: NetworkFacts, name: string) =>
  daemonSets.some(each => each.metadata.name === name);

/** Whether the CNI serves Service IPs itself, which it does only for the cluster's own callers. */
export const replacesKubeProxy = (facts: NetworkFacts) =>
  detectCni(facts) === 'ovn-kubernetes' ||
  ['true', 'strict'].includes(facts.cilium?.config['kube-proxy-replacement']?.toLowerCase() ?? '');

function ciliumObstacle(facts: NetworkFacts): string | undefined {
  if (hasDaemonSet(facts, 'anetd')) {
    return "GKE's Dataplane V2 routes with eBPF, past the kernel's routes, and cannot be changed. Use a cluster that was made without --enable-dataplane-v2";
  }
  return replacesKubeProxy(facts) && facts.cilium?.config['enable-host-legacy-routing'] !== 'true'
    ? "Cilium replaces kube-proxy with eBPF, and may then route past the kernel's routes. Set its Helm value bpf.hostLegacyRouting=true, or kubeProxyReplacement=false"
    : undefined;
}

function calicoObstacle(facts: NetworkFacts): string | undefined {
  const remedy = 'Set spec.calicoNetwork.linuxDataplane: Iptables in its Installation';
  if (hasDaemonSet(facts, 'calico-vpp-node'))
    return `Calico's VPP dataplane routes past the kernel. ${remedy}`;
  return facts.calico?.usesEbpf
    ? `Calico's eBPF dataplane routes past the kernel's routes. ${remedy}, or without the operator bpfEnabled: false in the FelixConfiguration`
    : undefined;
}

function ovnObstacle({ nodes, openShift }: NetworkFacts): string | undefined {
  const modes = nodes.flatMap(
    ({ metadata }) =>
      /"mode":\s*"(\w*)"/.exec(
        metadata.annotations?.['k8s.ovn.org/l3-gateway-config'] ?? '',
      )?.[1] ?? [],
  );
  const isViaHost = modes.length > 0 && modes.every(mode => mode === 'local');
  if (isViaHost && (!openShift || openShift.ipForwarding === 'Global')) return undefined;
  return "OVN-Kubernetes sends pods' packets past the node's routes. On OpenShift, set routingViaHost: true and ipForwarding: Global under spec.defaultNetwork.ovnKubernetesConfig.gatewayConfig of network.operator.openshift.io/cluster. Elsewhere, start it with --gateway-mode=local";
}

const OF_CNI = new Map<string | undefined, (facts: NetworkFacts) => string | undefined>([
  ['cilium', ciliumObstacle],
  ['calico', calicoObstacle],
  ['canal', calicoObstacle],
  ['ovn-kubernetes', ovnObstacle],
]);

/** Why the mesh cannot work on a cluster, with the setting that would make it work. */
export function findObstacle(facts: NetworkFacts): string | undefined {
  const inIpvs =
    "IPVS mode, which makes Service IPs the node's own and so takes them past the mesh's rules";
  if (kubeProxySettings(facts).mode === 'ipvs')
    return `kube-proxy runs in ${inIpvs}. Set mode: nftables or mode: iptables in its configuration, or --proxy-mode`;
  if (facts.kubeRouter && flagOf(facts.kubeRouter.command, 'run-service-proxy') !== 'false')
    return `kube-router serves Services in ${inIpvs}. Run kube-proxy, and start kube-router with --run-service-proxy=false`;
  return OF_CNI.get(detectCni(facts))?.(facts);
}
