import { expect, test } from 'vitest';
import { describeNetwork } from './describeNetwork';

const kubeadm = (config = 'clusterCIDR: 10.244.0.0/16') => ({ data: { 'config.conf': config } });

function describe({ daemonSets = [], labels, annotations, podCIDRs, ...settings }) {
  const addresses = [{ address: '192.0.2.1' }, { address: 'name' }];
  const { network, dataplane } = describeNetwork(
    {
      nodes: [{ metadata: { labels, annotations }, spec: { podCIDRs }, status: { addresses } }],
      daemonSets: daemonSets.map(name => ({ metadata: { name } })),
      ...settings,
    },
    { apiHosts: ['192.0.2.9', 'api.example.com'] },
  );
  return { ...network, ...dataplane };
}

const calico = { pools: ['192.168.0.0/16'], hasBlocks: true, usesEbpf: false };
const cilium = config => ({ config, nodeRanges: ['10.0.1.0/24'] });
const flannelSign = { 'flannel.alpha.coreos.com/backend-type': 'vxlan' };
const aks = { 'kubernetes.azure.com/cluster': 'group' };
const k3s = (...args) => ({
  'k3s.io/node-args': JSON.stringify(['server', ...args]),
  ...flannelSign,
});
const ovn = mode => ({ 'k8s.ovn.org/l3-gateway-config': `{"default":{"mode":"${mode}"}}` });
const openShift = ipForwarding => ({ podCidrs: ['10.128.0.0/14'], ipForwarding });

test.each([
  [
    'kubeadm with flannel',
    { kubeProxy: kubeadm(), annotations: flannelSign, podCIDRs: ['10.244.1.0/24'] },
    'flannel',
    ['10.244.0.0/16'],
  ],
  [
    'a file saved on Windows',
    { kubeProxy: kubeadm('\uFEFF# Edited\r\nclusterCIDR: 10.1.0.0/16\r\n') },
    'unknown',
    ['10.1.0.0/16'],
  ],
  [
    "Calico, whose pool is not kubeadm's",
    { kubeProxy: kubeadm(), daemonSets: ['calico-node'], calico, podCIDRs: ['10.244.1.0/24'] },
    'calico',
    ['192.168.0.0/16'],
  ],
  [
    'Canal, whose pool is not in use',
    { kubeProxy: kubeadm(), daemonSets: ['canal'], calico: { ...calico, hasBlocks: false } },
    'canal',
    ['10.244.0.0/16'],
  ],
  ['k3s', { annotations: k3s(), podCIDRs: ['10.42.0.0/24'] }, 'flannel', ['10.42.0.0/16']],
  [
    'k3s with a range',
    { annotations: k3s('--cluster-cidr', '10.7.0.0/16,fd00::/56') },
    'flannel',
    ['10.7.0.0/16'],
  ],
  [
    'RKE2 with hidden servers',
    {
      daemonSets: ['rke2-canal'],
      annotations: { 'rke2.io/node-args': '["agent"]' },
      podCIDRs: ['10.7.3.0/24'],
    },
    'canal',
    ['10.7.3.0/24'],
  ],
  [
    'GKE with a second range',
    {
      daemonSets: ['netd'],
      proxy: { command: '/bin/sh -c exec kube-proxy --cluster-cidr=10.8.0.0/14 --v=2' },
      podCIDRs: ['10.60.0.0/24'],
    },
    'gke',
    ['10.60.0.0/24', '10.8.0.0/14'],
  ],
  [
    'AKS with an overlay',
    {
      labels: { ...aks, 'kubernetes.azure.com/azure-cni-overlay': 'true' },
      proxy: { command: 'kube-proxy --cluster-cidr=10.244.0.0/16' },
    },
    'azure',
    ['10.244.0.0/16'],
  ],
  [
    'Cilium with a pool',
    {
      daemonSets: ['cilium'],
      cilium: cilium({ 'cluster-pool-ipv4-cidr': '10.0.0.0/16 10.9.0.0/16' }),
    },
    'cilium',
    ['10.0.0.0/16', '10.9.0.0/16'],
  ],
  [
    'Cilium with its default pool',
    { daemonSets: ['cilium'], cilium: cilium({ 'cluster-pool-ipv4-cidr': '10.0.0.0/8' }) },
    'cilium',
    ['10.0.1.0/24'],
  ],
  [
    "Cilium in place of EKS's own",
    { daemonSets: ['cilium', 'aws-node'], cilium: cilium({ ipam: 'cluster-pool' }) },
    'cilium',
    ['10.0.1.0/24'],
  ],
  [
    'Cilium with legacy host routing',
    {
      daemonSets: ['cilium'],
      kubeProxy: kubeadm(),
      cilium: cilium({
        ipam: 'kubernetes',
        'kube-proxy-replacement': 'true',
        'enable-host-legacy-routing': 'true',
      }),
    },
    'cilium',
    ['10.244.0.0/16'],
  ],
  [
    'OpenShift that routes via the host',
    { annotations: ovn('local'), openShift: openShift('Global') },
    'ovn-kubernetes',
    ['10.128.0.0/14'],
  ],
])('%s may join, with its own ranges', (_, facts, cni, podCidrs) => {
  const found = describe(facts);
  expect([found.cni, found.podCidrs, found.obstacle, found.sharesSubnet]).toEqual([
    cni,
    podCidrs,
    undefined,
    undefined,
  ]);
});

test.each([
  [
    'EKS',
    {
      daemonSets: ['aws-node'],
      kubeProxy: { data: { kubeconfig: '' } },
      proxy: { config: 'clusterCIDR: ""' },
    },
  ],
  [
    "EKS with Calico's policies",
    { daemonSets: ['aws-node', 'calico-node'], calico: { ...calico, hasBlocks: false } },
  ],
  [
    'EKS with Cilium chained',
    { daemonSets: ['aws-node', 'cilium'], cilium: cilium({ 'cni-chaining-mode': 'aws-cni' }) },
  ],
  ['Cilium on interfaces of AWS', { daemonSets: ['cilium'], cilium: cilium({ ipam: 'eni' }) }],
  [
    "AKS on the nodes' subnet",
    { labels: aks, proxy: { command: 'kube-proxy --cluster-cidr=10.224.0.0/12' } },
  ],
])("the pods of %s share the nodes' subnet", (_, facts) => {
  const { podCidrs, sharesSubnet, obstacle } = describe(facts);
  expect([podCidrs, sharesSubnet, obstacle]).toEqual([[], true, undefined]);
});

test.each([
  [{ kubeProxy: kubeadm('mode: ipvs') }, 'mode: nftables'],
  [
    { kubeProxy: { data: { kubeconfig: '' } }, proxy: { config: 'mode: "ipvs"' } },
    'mode: nftables',
  ],
  [{ annotations: k3s('--kube-proxy-arg', 'proxy-mode=ipvs') }, '--proxy-mode'],
  [
    { daemonSets: ['kube-router'], kubeRouter: { command: '--run-router=true' } },
    '--run-service-proxy=false',
  ],
  [{ daemonSets: ['calico-node'], calico: { ...calico, usesEbpf: true } }, 'bpfEnabled: false'],
  [{ daemonSets: ['calico-vpp-node'], calico }, 'linuxDataplane: Iptables'],
  [
    {
      daemonSets: ['cilium'],
      cilium: cilium({ 'kube-proxy-replacement': 'true', 'enable-bpf-masquerade': 'true' }),
    },
    'bpf.hostLegacyRouting=true',
  ],
  [{ daemonSets: ['anetd'] }, 'without --enable-dataplane-v2'],
  [{ annotations: ovn('shared'), openShift: openShift('Global') }, 'routingViaHost: true'],
  [{ annotations: ovn('local'), openShift: openShift() }, 'ipForwarding: Global'],
  [{ daemonSets: ['ovnkube-node'] }, '--gateway-mode=local'],
])('%j is refused with %s', (facts, setting) => {
  expect(describe(facts).obstacle).toContain(setting);
});

test('a dual-stack cluster is noticed, and only IPv4 ranges and hosts are listed', () => {
  expect(describe({ kubeProxy: kubeadm('clusterCIDR: 10.1.0.0/16,fd00::/48') })).toMatchObject({
    podCidrs: ['10.1.0.0/16'],
    isDualStack: true,
    nodeAddresses: ['192.0.2.1'],
    apiAddresses: ['192.0.2.9'],
  });
});
