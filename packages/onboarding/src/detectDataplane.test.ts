import { expect, test } from 'vitest';
import { detectDataplane, untestedPart } from './detectDataplane';

const detect = ({ daemonSet = 'other', annotations, config }) =>
  detectDataplane({
    kubeProxy: config === undefined ? undefined : { data: { 'config.conf': config } },
    nodes: [
      {
        metadata: { annotations },
        status: { addresses: [{ address: '192.0.2.1' }, { address: 'name' }] },
      },
    ],
    daemonSets: [{ metadata: { name: daemonSet } }],
    apiServers: [],
    server: 'https://192.0.2.9:6443',
  });
const bridge = { 'atoll.dev/cni': 'bridge' };

test.each([
  [{ annotations: bridge, config: 'mode: ""' }, undefined],
  [{ annotations: bridge, config: '\uFEFF# Edited\r\nmode: nftables\r\n' }, undefined],
  [{ annotations: bridge, config: 'mode: ipvs' }, 'kube-proxy mode is ipvs'],
  [{ annotations: bridge }, 'kube-proxy mode is unknown'],
  [{ annotations: bridge, daemonSet: 'cilium' }, 'CNI is cilium'],
  [{ annotations: { 'flannel.alpha.coreos.com/backend-type': 'vxlan' } }, 'CNI is flannel'],
  [{ config: '' }, 'CNI is unknown'],
])('%j is untested for this reason: %s', (signs, reason) => {
  expect(untestedPart(detect(signs))).toEqual(reason && expect.stringContaining(reason));
});

test('a dual-stack cluster is noticed, and only IPv4 hosts are listed', () => {
  expect(detect({ config: 'clusterCIDR: 10.1.0.0/16,fd00::/48' })).toMatchObject({
    isDualStack: true,
    nodeAddresses: ['192.0.2.1'],
    apiAddresses: ['192.0.2.9'],
  });
});
