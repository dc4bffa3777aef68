import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../lab';
import { looseCrd } from '../../lab/clusters/looseCrd';

/** Dry runs against the set `lab`, which has no cable. Its clusters have no nodes, so the test writes one. */
export function testJoining(platformOf) {
  let admin, west, original;
  const changeSet = async change => {
    const { metadata, spec } = await admin.get(clusterSetKind, { name: 'lab' });
    return admin.apply(
      clusterSetKind,
      { metadata, spec: { ...spec, cable: 'wireguard', ...change } },
      { dryRun: true, confirm: 'lab' },
    );
  };
  const changeWest = change =>
    admin.apply(clusterKind, { metadata: { name: 'west' }, spec: { ...original, ...change } });
  const dataplane = async () => (await admin.get(clusterKind, { name: 'west' })).status.dataplane;

  beforeAll(async () => {
    admin = platformOf().hub.as('admin');
    west = platformOf().lab.cluster('west');
    original = (await admin.get(clusterKind, { name: 'west' })).spec;
    const node = {
      ...{ apiVersion: 'v1', kind: 'Node' },
      metadata: { name: 'vpc', annotations: { 'projectcalico.org/IPv4Address': '' } },
      status: {
        addresses: [
          {
            type: 'InternalIP',
            address: platformOf().lab.cluster('east').podCidr.replace('0.0/16', '128.4'),
          },
        ],
      },
    };
    await west.kubectl(['create', '-f-'], { input: JSON.stringify(node) });
    await waitFor('the CNI', async () => (await dataplane())?.cni === 'calico');
  });
  afterAll(async () => {
    await west.kubectl(['delete', 'node', 'vpc']);
    await changeWest({});
  });

  test("a range over another member's node is refused until it is excluded, and eBPF until it is off", async () => {
    await expect(changeSet()).rejects.toThrow(
      /would cover a node of west at .*excludeCidrs on east/,
    );
    const { metadata, spec } = await admin.get(clusterKind, { name: 'east' });
    const excludeCidrs = [platformOf().lab.cluster('east').podCidr.replace('0.0/16', '128.0/24')];
    await admin.apply(clusterKind, {
      metadata,
      spec: { ...spec, mesh: { ...spec.mesh, excludeCidrs } },
    });
    onTestFinished(() => admin.apply(clusterKind, { metadata: { name: 'east' }, spec }));
    await changeSet();

    const apiVersion = 'crd.projectcalico.org/v1';
    const apply = object => west.kubectl(['apply', '-f-'], { input: JSON.stringify(object) });
    const felix = bpfEnabled => ({
      apiVersion,
      kind: 'FelixConfiguration',
      metadata: { name: 'default' },
      spec: { bpfEnabled },
    });
    await apply(looseCrd(apiVersion, 'FelixConfiguration', 'felixconfigurations', 'Cluster'));
    await waitFor('the kind', () => apply(felix(true)));
    await waitFor('the obstacle', async () => (await dataplane()).obstacle);
    await expect(changeSet()).rejects.toThrow(/eBPF.*bpfEnabled: false.*allowUntested/);
    await changeWest({ mesh: { allowUntested: true } });
    await changeSet();
    await changeWest({});
    await apply(felix(false));
    await waitFor('the set to take it', changeSet);
  });

  test("a member's range cannot be changed into another's", async () => {
    const { podCidr } = platformOf().lab.cluster('east');
    await expect(changeWest({ network: { podCidrs: [podCidr] } })).rejects.toThrow(
      `${podCidr} of west overlaps ${podCidr} of east`,
    );
  });

  test.each([
    [{ globalnet: true }, 'is fixed when the set is made'],
    [{ cable: 'none', network: 'exports-only' }, 'exports-only needs gateways'],
  ])('%j is refused', async (change, cause) => {
    await expect(changeSet(change)).rejects.toThrow(cause);
  });

  test('IPsec takes no member in its own range, and VXLAN none behind a load balancer', async () => {
    onTestFinished(() => changeWest({}));
    await changeWest({ network: { podCidrs: ['241.254.0.0/20'] } });
    await expect(changeSet({ cable: 'ipsec' })).rejects.toThrow('which the IPsec cable uses');
    await changeWest({ mesh: { loadBalancer: {} } });
    // Without `east`, whose range covers the node above.
    const alone = cable => changeSet({ cable, clusters: ['west'] });
    await expect(alone('vxlan')).rejects.toThrow('needs the cable wireguard or ipsec');
    await alone('ipsec');
  });

  test('a pool that is too small is a clear refusal', async () => {
    const spec = {
      clusters: ['global'],
      network: 'flat',
      globalnet: true,
      globalPool: '242.0.0.0/20',
    };
    await expect(
      admin.apply(clusterSetKind, { metadata: { name: 'small' }, spec }, { dryRun: true }),
    ).rejects.toThrow(/pool 242\.0\.0\.0\/20 has no room left for \S+ of global/);
  });
}
