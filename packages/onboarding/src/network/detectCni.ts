import { NetworkFacts, NetworkSigns } from './NetworkSigns';

/** On a node, for a CNI that leaves no other sign. */
const CNI_ANNOTATION = 'atoll.dev/cni';

const AWS = /^aws-node$|^eks\.amazonaws\.com\/compute-type$/;
const AZURE = /^azure-cns$|^kubernetes\.azure\.com\/cluster$/;

/** The first that has left a sign counts. A cloud's own comes last, since it leaves signs when replaced. */
const CNIS: [string, RegExp][] = [
  ['cilium', /^(cilium|anetd)$/],
  ['canal', /^(rke2-)?canal$/],
  ['calico', /^calico-(vpp-)?node$|^projectcalico\.org\//],
  ['ovn-kubernetes', /^ovnkube-node$|^k8s\.ovn\.org\//],
  ['antrea', /^antrea-agent$/],
  ['weave', /^weave-net$/],
  ['flannel', /^kube-flannel|^flannel\.alpha\.coreos\.com\//],
  ['kube-router', /^kube-router$/],
  ['kindnet', /^kindnet$/],
  ['aws-vpc', AWS],
  ['azure', AZURE],
  ['gke', /^netd$|^cloud\.google\.com\/gke-/],
];

/** The names of the cluster's DaemonSets, and of its nodes' labels and annotations. */
function namesOf({ nodes, daemonSets }: NetworkSigns): string[] {
  const keys = nodes.flatMap(({ metadata }) =>
    Object.keys({ ...metadata.labels, ...metadata.annotations }),
  );
  return [...new Set([...daemonSets.map(each => each.metadata.name), ...keys])];
}

export function detectCni(signs: NetworkSigns): string | undefined {
  const names = namesOf(signs);
  return (
    CNIS.find(([, sign]) => names.some(name => sign.test(name)))?.[0] ??
    signs.nodes.map(node => node.metadata.annotations?.[CNI_ANNOTATION]).find(Boolean)
  );
}

/** Programs that enforce NetworkPolicies beside such a CNI, and distributions that have one built in. */
const POLICY_ENGINES =
  /^(kube-router|kube-network-policies|azure-npm)$|^k3s\.io\/|^atoll\.dev\/network-policies$/;

/** Whether nothing enforces NetworkPolicies. A CNI that Atoll does not know may. */
export function ignoresPolicies(signs: NetworkFacts): boolean {
  const cni = detectCni(signs) ?? '';
  if (namesOf(signs).some(name => POLICY_ENGINES.test(name))) return false;
  if (cni === 'aws-vpc')
    return signs.awsNode?.command.includes('--enable-network-policy=true') === false;
  return ['flannel', 'bridge', 'azure', 'gke'].includes(cni);
}

/** Whether a cloud's CNI gives out the addresses, be it under Calico's or Cilium's policies. */
export function hasCloudAddresses(signs: NetworkSigns): boolean {
  if (!['aws-vpc', 'azure', 'calico', 'cilium'].includes(detectCni(signs) ?? '')) return false;
  const names = namesOf(signs);
  if (names.some(name => AWS.test(name))) return true;
  const hasOwnRange = signs.nodes.some(
    ({ metadata, spec }) =>
      spec?.podCIDRs?.length ??
      metadata.labels?.['kubernetes.azure.com/azure-cni-overlay'] === 'true',
  );
  return names.some(name => AZURE.test(name)) && !hasOwnRange;
}
