import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { routedAddress } from '@atoll/broker';
import { untilReady, waitFor } from '../../lab';
import { createNamespace, exportService } from '../demo/exportService';
import { PORTS, TestPod } from './TestPod';

export const NAME = 'echo.wires.svc.clusterset.local';

export function echoService(name, spec) {
  const ports = Object.entries(PORTS).flatMap(([label, port]) =>
    ['TCP', 'UDP'].map(protocol => ({
      name: `${label}-${protocol}`.toLowerCase(),
      protocol,
      port,
    })),
  );
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { namespace: 'wires', name } };
  return JSON.stringify({ ...service, spec: { selector: { app: 'echo' }, ports, ...spec } });
}

/** A pod on every node of the set `lab`, and `west`'s exported as `NAME`. */
export async function openMesh(demo) {
  const hub = await demo.portal.client('admin');
  const [east, west] = ['east', 'west'].map(name => demo.lab.cluster(name));
  await createNamespace(demo, 'wires', 'wires');
  const pods = await Promise.all(
    [east, west].flatMap(cluster => cluster.nodes.map(node => TestPod.start(cluster, node.name))),
  );
  await west.kubectl(['apply', '-f-'], { input: echoService('echo') });
  await exportService(demo, 'wires', { namespace: 'wires', service: 'echo', clusters: ['west'] });

  const mesh = {
    ...{ hub, east, west, pods },
    podOn: node => pods.find(pod => pod.node === node),
    tunnels: ({ name }) => hub.view(clusterKind, { name }, 'tunnels'),
    status: async ({ name }) => (await hub.get(clusterKind, { name })).status.mesh,
    gatewaysOf: cluster => cluster.nodes.filter(node => node.gateway).map(node => node.name),

    /** As the Lease has it, which needs neither the portal nor the broker. */
    active: cluster =>
      cluster.kubectl(
        'get lease atoll-gateway -natoll-mesh -ojsonpath={.spec.holderIdentity}'.split(' '),
      ),
    async standby(cluster) {
      const active = await waitFor('an active gateway', () => mesh.active(cluster));
      return mesh.gatewaysOf(cluster).find(node => node !== active);
    },
    /** One that outlives `west`'s active gateway. */
    farPod: async () => mesh.podOn(await mesh.standby(west)),
    metrics: (cluster, node) =>
      cluster.exec(node, [
        ...['curl', '--silent', '--show-error', '--noproxy', '*'],
        `http://${cluster.node(node).address}:4805/metrics`,
      ]),

    /** Until every gateway, active or not, has its tunnels. */
    async untilWarm(clusters = [east, west]) {
      const isUp = async (cluster, node) =>
        /^(?![^]*^atoll_connection_up\S+ 0$)[^]*^atoll_connection_up\S+ 1$/m.test(
          await mesh.metrics(cluster, node),
        );
      const hasRoutes = (cluster, node) =>
        cluster.exec(node, ['ip', 'rule', 'show', 'table', '4801']);
      for (const cluster of clusters) {
        for (const node of mesh.gatewaysOf(cluster)) {
          await waitFor(
            `the tunnels of ${node}`,
            async () => (await isUp(cluster, node)) && hasRoutes(cluster, node),
          );
        }
      }
    },

    /** Until every gateway has left all other cables. */
    async untilOnCable(cable) {
      const devices = { wireguard: 'atoll-wg', ipsec: 'atoll-ipsec', vxlan: 'atoll-cable' };
      for (const cluster of [east, west]) {
        for (const node of mesh.gatewaysOf(cluster)) {
          await waitFor(`${cable} alone on ${node}`, async () => {
            const links = await cluster.exec(node, ['ip', 'link']);
            return Object.entries(devices).every(
              ([name, device]) => links.includes(device) === (name === cable),
            );
          });
        }
      }
      await mesh.untilWarm();
    },

    /** As other members know the pod. */
    async addressOf(pod) {
      const { status } = await hub.get(clusterSetKind, { name: 'lab' });
      return routedAddress(
        status.ranges.find(each => each.cluster === pod.cluster.name),
        pod.ip,
      );
    },

    /** Resolves once the other gateway holds the Lease. */
    async drain(cluster) {
      const [active, standby] = [await mesh.active(cluster), await mesh.standby(cluster)];
      await cluster.kubectl(['cordon', active]);
      await waitFor('the handover', async () => (await mesh.active(cluster)) === standby);
      await cluster.kubectl(['uncordon', active]);
    },

    /** Replaces an agent's pods, and resolves when the new ones are ready. */
    async restart(cluster, component) {
      const selection = ['pods', '-natoll-mesh', `-lapp.kubernetes.io/component=${component}`];
      const count = (await cluster.kubectl(['delete', ...selection])).split('\n').length;
      await waitFor(
        `the new ${component} pods`,
        async () => (await cluster.kubectl(['get', ...selection])).match(/1\/1/g)?.length === count,
      );
    },

    async changeSet(change) {
      const { spec } = await hub.get(clusterSetKind, { name: 'lab' });
      await hub.apply(
        clusterSetKind,
        { metadata: { name: 'lab' }, spec: { ...spec, ...change } },
        { confirm: 'lab' },
      );
    },

    /** Globalnet is fixed when a set is made. */
    async replaceSet(spec) {
      await demo.atollctl('admin', ['delete', 'clusterset', 'lab', '--yes', '--wait']);
      await hub.apply(clusterSetKind, {
        metadata: { name: 'lab' },
        spec: { network: 'flat', exports: 'open', ...spec },
      });
      return untilReady(hub, clusterSetKind, { name: 'lab' });
    },
  };
  await mesh.untilWarm();
  return mesh;
}
