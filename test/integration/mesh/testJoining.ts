import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitFor } from '../../lab';

/** Dry runs against the set `lab`, which has no cable. Its clusters have no nodes, so the test writes one. */
export function testJoining(platformOf) {
  let admin, west, original;
  const changeSet = async change => {
    const { metadata, spec } = await admin.get(clusterSetKind, { name: 'lab' });
    return admin.apply(
      clusterSetKind,
      { metadata, spec: { ...spec, cable: 'wireguard', ...change } },
      { dryRun: true },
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
        addresses: [{ type: 'InternalIP', address: west.podCidr.replace('0.0/16', '128.4') }],
      },
    };
    await west.kubectl(['create', '-f-'], { input: JSON.stringify(node) });
    await waitFor('the CNI', async () => (await dataplane())?.cni === 'calico');
  });
  afterAll(async () => {
    await west.kubectl(['delete', 'node', 'vpc']);
    await changeWest({});
  });

  test('a pod range over a node is refused until it is excluded, and an untested CNI until it is allowed', async () => {
    await expect(changeSet()).rejects.toThrow(
      /would cover a node of west at .*excludeCidrs on west/,
    );
    const excludeCidrs = [west.podCidr.replace('0.0/16', '128.0/24')];
    await changeWest({ mesh: { excludeCidrs } });
    await expect(changeSet()).rejects.toThrow(/Its CNI is calico.*allowUntested/);
    await changeWest({ mesh: { excludeCidrs, allowUntested: true } });
    await changeSet();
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
