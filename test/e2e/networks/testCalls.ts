import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { expect, test } from 'vitest';
import { exportService } from '../demo/exportService';
import { echoService, NAME } from '../mesh/openMesh';
import { BULK_BYTES, FLOWING, PORTS, TestPod } from '../mesh/TestPod';

export const UNHARMED = { ...FLOWING, lost: 0 };

/** What streams inside each cluster saw while `act` ran, from its worker to a pod on that gateway. */
export async function insideDuring(mesh, gateways, act) {
  const seen = [];
  await gateways.reduce(
    (inner, gateway) => async () => {
      const worker = mesh.podOn(gateway.replace(/gateway-\d/, 'worker-1'));
      seen.push(await worker.during(mesh.podOn(gateway).ip, inner));
    },
    act,
  )();
  return seen;
}

/** A flat set on default settings. `cnis` is what the hub should find. */
export function testCalls(shared, cnis) {
  const workers = () => ['east-worker-1', 'west-worker-1'].map(shared.mesh.podOn);

  test("the README's example answers, and the hub has found each network", async () => {
    const { demo, mesh } = shared;
    const client = await demo.shell('east', 'demo-web');
    await expect
      .poll(() => client('curl', '-sS', '-m5', 'hello.demo-web.svc.clusterset.local'))
      .toBe('Hello from west');
    for (const [name, cni] of Object.entries(cnis)) {
      const { spec, status } = await mesh.hub.get(clusterKind, { name });
      expect([spec.mesh, spec.network, status.dataplane.cni]).toEqual([undefined, undefined, cni]);
    }
  });

  test('every pod reaches every remote pod under its own address', async () => {
    const { pods } = shared.mesh;
    await Promise.all(
      pods.map(async from => {
        for (const to of pods.filter(each => each.cluster !== from.cluster)) {
          await expect
            .poll(() => Promise.all([from.seenBy(to.ip), from.seenBy(to.ip, 'UDP')]))
            .toEqual([from.ip, from.ip]);
        }
      }),
    );
  });

  test('workers call each other by name, both ways, and 50 MB get through', async () => {
    const { demo, mesh } = shared;
    const [east, west] = workers();
    await mesh.east.kubectl(['label', 'pod', '-nwires', east.name, 'serves=back']);
    await mesh.east.kubectl(['apply', '-f-'], {
      input: echoService('back', { selector: { serves: 'back' } }),
    });
    await exportService(demo, 'wires', { namespace: 'wires', service: 'back', clusters: ['east'] });
    await expect.poll(() => east.seenBy(NAME)).toBe(east.ip);
    await expect.poll(() => west.seenBy('back.wires.svc.clusterset.local')).toBe(west.ip);
    for (const [from, to] of [workers(), workers().reverse()]) {
      expect(await from.sh(`socat -T10 -u TCP:${to.ip}:${PORTS.bulk} - | wc -c`)).toBe(
        `${BULK_BYTES}`,
      );
    }
  });

  test("no device of the mesh has an address that a CNI could take for the node's", async () => {
    for (const { cluster, node } of shared.mesh.pods) {
      const links = JSON.parse(await cluster.exec(node, ['ip', '-json', 'address']));
      const ours = links.filter(link => link.ifname.startsWith('atoll-'));
      expect(ours).toHaveLength(cluster.node(node).gateway ? 4 : 3);
      expect(ours.flatMap(link => link.addr_info)).toEqual([]);
    }
  });
}

/** Where the CNI gives each node an address among its pods'. */
export function testHostCalls(shared, name) {
  test(`a host-network process on a worker of ${name} is answered`, async () => {
    const { mesh } = shared;
    const host = await TestPod.start(mesh[name], `${name}-worker-1`, {
      namespace: 'default',
      hostNetwork: true,
    });
    const server = mesh.podOn(`${name === 'east' ? 'west' : 'east'}-worker-1`);
    await expect.poll(() => host.seenBy(server.ip)).toMatch(mesh[name].podCidr.slice(0, 6));
  });
}

export function testPowerCut(shared, name) {
  test(`a gateway of ${name} loses power: calls go on, and nothing inside is lost`, async () => {
    const { mesh } = shared;
    const [east, west] = ['east-worker-1', 'west-worker-1'].map(mesh.podOn);
    const [active, standby] = [await mesh.active(mesh[name]), await mesh.standby(mesh[name])];
    // The gateway may take the cluster's DNS or the mesh's discovery with it, and streams need neither.
    const inside = await insideDuring(mesh, [standby], async () => {
      const across = await east.during(west.ip, async () => {
        await mesh[name].stopNode(active);
        await expect.poll(() => mesh.active(mesh[name])).toBe(standby);
      });
      expect(across).toMatchObject(FLOWING);
    });
    expect(inside).toMatchObject([UNHARMED]);
    await mesh[name].startNode(active);
    await mesh.untilWarm();
    const back = await mesh.podOn(active).untilReady();
    const far = name === 'east' ? west : east;
    await expect.poll(async () => far.seenBy((await back.untilReady()).ip)).toBe(far.ip);
  });
}
