import { expect, test } from 'vitest';
import { planSet } from './planSet';

const cluster = (name, n, dataplane, mesh) => ({
  metadata: { name },
  spec: { mesh },
  status: {
    network: { podCidrs: [`10.${n}.0.0/16`], serviceCidrs: [`10.10${n}.0.0/16`] },
    dataplane: { cni: 'bridge', nodeAddresses: [], apiAddresses: [], ...dataplane },
  },
});
const spec = { clusters: ['east', 'west'], cable: 'wireguard' };
const plan = (west, status) => planSet(spec, status, [cluster('east', 1), west], {});
const on = version => ({ agents: { version } });

test.each([
  [{}, undefined, '0.1.0', undefined],
  [{ cni: 'calico' }, undefined, '0.1.0', 'Run "atollctl upgrade --set" first'],
  [{ cni: 'calico' }, { allowUntested: true }, '0.1.0', undefined],
  [{ nodeAddresses: ['10.2.0.4'] }, { allowUntested: true }, '0.1.0', 'needs 0.2.0'],
  [{ cni: 'calico', nodeAddresses: ['10.2.0.4'] }, undefined, '0.2.0', undefined],
  [{ obstacle: 'Set this' }, undefined, '0.2.0', 'Set this. To let west join anyway'],
])(
  'a newcomer with %j and %j, on agents %s, is refused with %s',
  (dataplane, mesh, version, cause) => {
    const { refused } = plan(cluster('west', 2, dataplane, mesh), on(version));
    expect(refused.get('west')).toEqual(cause && expect.stringContaining(cause));
  },
);

test('a member that turns on eBPF stays, and is warned of', () => {
  const { members: ranges } = plan(cluster('west', 2), {});
  const after = plan(cluster('west', 2, { obstacle: 'eBPF' }), { ranges });
  expect([after.members, after.warnings.get('west')]).toEqual([
    ranges,
    expect.stringContaining('eBPF'),
  ]);
});

test('a cluster whose CNI replaces kube-proxy keeps its Service range inside', () => {
  const { members } = plan(cluster('west', 2, { kubeProxy: 'replaced' }), {});
  expect(members.map(each => each.unroutedCidrs)).toEqual([undefined, ['10.102.0.0/16']]);
});
