import { KubeClient } from '@atoll/kube';
import { describeNetwork, readNetworkSettings } from '@atoll/onboarding';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../lab';
import { looseCrd } from '../lab/clusters/looseCrd';
import { openApiOnlyLab } from './openApiOnlyLab';

// The objects are stand-ins for what these networks publish, on a real API server.
let client, discard;

beforeAll(async () => {
  const opened = await openApiOnlyLab();
  ({ discard } = opened);
  client = new KubeClient((await opened.lab.addCluster({ name: 'any' })).connection);
});
afterAll(async () => {
  client?.close();
  await discard?.();
});

const inSystem = name => ({ namespace: 'kube-system', name });
const configMap = (name, data) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: inSystem(name),
  data,
});
const custom = (apiVersion, kind, name, spec) => ({ apiVersion, kind, metadata: { name }, spec });
const container = rest => ({ containers: [{ name: 'main', image: 'none', ...rest }] });
const daemonSet = (name, rest) => ({
  ...{ apiVersion: 'apps/v1', kind: 'DaemonSet', metadata: inSystem(name) },
  spec: {
    selector: { matchLabels: { name } },
    template: { metadata: { labels: { name } }, spec: container(rest) },
  },
});
const V3 = 'projectcalico.org/v3';

test.each([
  [
    'EKS in IPVS mode',
    [daemonSet('aws-node'), configMap('kube-proxy-config', { config: 'mode: "ipvs"' })],
    { sharesSubnet: true, kubeProxy: 'ipvs' },
  ],
  [
    'GKE',
    [
      daemonSet('netd'),
      {
        ...{ apiVersion: 'v1', kind: 'Pod' },
        metadata: { ...inSystem('kube-proxy-a'), labels: { component: 'kube-proxy' } },
        spec: container({
          command: ['/bin/sh', '-c', 'exec kube-proxy --cluster-cidr=10.8.0.0/14'],
        }),
      },
    ],
    { podCidrs: ['10.8.0.0/14'], kubeProxy: 'iptables' },
  ],
  [
    'Calico with its newer kinds, and pools that hold no pods',
    [
      daemonSet('calico-node', { env: [{ name: 'FELIX_BPFENABLED', value: 'true' }] }),
      custom(V3, 'IPPool', 'pods', { cidr: '10.1.0.0/16' }),
      custom(V3, 'IPPool', 'draining', { cidr: '10.2.0.0/16', disabled: true }),
      custom(V3, 'IPPool', 'foreign', {
        cidr: '10.3.0.0/16',
        disabled: true,
        disableBGPExport: true,
      }),
      custom(V3, 'IPPool', 'balancers', { cidr: '10.4.0.0/16', allowedUses: ['LoadBalancer'] }),
      custom(V3, 'BlockAffinity', 'a', { cidr: '10.1.0.0/26', node: 'a' }),
    ],
    { podCidrs: ['10.1.0.0/16', '10.2.0.0/16'], obstacle: expect.stringContaining('eBPF') },
  ],
  [
    'Cilium',
    [
      daemonSet('cilium'),
      configMap('cilium-config', { ipam: 'cluster-pool', 'cluster-pool-ipv4-cidr': '10.0.0.0/8' }),
      custom('cilium.io/v2', 'CiliumNode', 'a', { ipam: { podCIDRs: ['10.0.3.0/24'] } }),
    ],
    { cni: 'cilium', podCidrs: ['10.0.3.0/24'] },
  ],
  [
    'OpenShift',
    [
      daemonSet('ovnkube-node'),
      custom('config.openshift.io/v1', 'Network', 'cluster', {
        clusterNetwork: [{ cidr: '10.128.0.0/14' }],
      }),
    ],
    { podCidrs: ['10.128.0.0/14'], obstacle: expect.stringContaining('routingViaHost') },
  ],
])('the network of %s is read from its own objects', async (_, objects, expected) => {
  for (const object of objects) {
    const { apiVersion, kind, metadata } = object;
    const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
    if (!metadata.namespace)
      await client.apply(looseCrd(apiVersion, kind, plural, 'Cluster'), 'test');
    await waitFor(`a ${kind}`, () => client.create(object));
    onTestFinished(() => client.delete(object));
  }
  const signs = {
    nodes: [{ metadata: { name: 'a' } }],
    daemonSets: objects.filter(each => each.kind === 'DaemonSet'),
  };
  const { network, dataplane } = describeNetwork({
    ...signs,
    ...(await readNetworkSettings(client, signs)),
  });
  expect({ ...network, ...dataplane }).toMatchObject(expected);
});
