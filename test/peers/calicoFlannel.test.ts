import { beforeAll, describe, expect, test } from 'vitest';
import { openNetworks } from '../e2e/networks/openNetworks';
import { testCalls, testHostCalls, testPowerCut } from '../e2e/networks/testCalls';
import { testModes } from '../e2e/networks/testModes';
import { testTruth } from '../e2e/networks/testTruth';
import { CALICO_IS_UP, FLANNEL_IS_UP, testCniRestart } from './testCniRestart';
import { testConformance } from './testConformance';
import { testIsolation } from './testIsolation';

const shared = openNetworks({
  east: { network: 'calico' },
  west: { network: 'flannel', kubeProxy: 'iptables' },
});

describe('calls', () => {
  testCalls(shared, { east: 'calico', west: 'flannel' });
  for (const name of ['east', 'west']) testHostCalls(shared, name);
  testIsolation(shared);
});
describe('health', () => testTruth(shared));
describe('failures', () => {
  testCniRestart(shared, 'east', CALICO_IS_UP);
  testCniRestart(shared, 'west', FLANNEL_IS_UP);
  for (const name of ['east', 'west']) testPowerCut(shared, name);

  test('Calico stops encapsulating, and has the routes that BGP would give it', async () => {
    const { east, podOn } = shared.mesh;
    const [from, to] = ['west-worker-1', 'east-worker-1'].map(podOn);
    const patch = JSON.stringify({ spec: { vxlanMode: 'CrossSubnet' } });
    await east.kubectl(['patch', 'ippool', 'default-ipv4-ippool', '--type=merge', '-p', patch]);
    await expect
      .poll(() => east.exec('east-gateway-1', ['ip', 'route', 'get', to.ip]))
      .toContain(`via ${east.node(to.node).address} dev eth0`);
    expect([await from.seenBy(to.ip), await to.seenBy(from.ip)]).toEqual([from.ip, to.ip]);
  });
});
describe('on IPsec, which gives a device an address', () => {
  beforeAll(async () => {
    await shared.mesh.changeSet({ cable: 'ipsec' });
    await shared.mesh.untilOnCable('ipsec');
  });
  testCniRestart(shared, 'east', CALICO_IS_UP);
  testCniRestart(shared, 'west', FLANNEL_IS_UP);
});
describe('modes', () => testModes(shared));
describe('conformance', () => testConformance(shared));
