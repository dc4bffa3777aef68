import { join } from 'node:path';
import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT, untilReady, waitFor } from '../lab';
import { buildReleased } from './buildReleased';

/** It replaces the cluster set. Helm runs by hand, since this hub has never had the released chart. */
export function testRelease(shared) {
  test.each(['wireguard', 'vxlan'])(
    'a set on the released agents and %s is upgraded, and rolled back, under traffic',
    async cable => {
      const { demo, mesh } = shared;
      const members = [mesh.east, mesh.west];
      const released = await buildReleased(join(demo.lab.dir, 'released'));
      const current = {
        image: { name: demo.lab.agentImage },
        chart: join(ROOT, 'packages/charts/atoll-mesh'),
      };
      const helm = (cluster, args, input) =>
        execa('helm', [...args, '-natoll-mesh', `--kubeconfig=${cluster.kubeconfigPath}`], {
          input,
        });
      async function install(cluster, { chart, image }) {
        const values = await waitFor('the values', () =>
          demo.atollctl('admin', ['values', `atoll-mesh.${cluster.name}`]),
        );
        await helm(
          cluster,
          ['upgrade', '--install', 'atoll-mesh', chart, '-f-', `--set=image=${image.name}`],
          values,
        );
        await cluster.kubectl('rollout status daemonsets -natoll-mesh --timeout=180s'.split(' '));
      }
      const rules = () => mesh.east.exec('east-gateway-1', ['ip', 'rule']);

      await demo.atollctl('admin', ['delete', 'clusterset', 'lab', '--yes', '--wait']);
      for (const cluster of members) {
        const { metadata, spec } = await mesh.hub.get(clusterKind, { name: cluster.name });
        await mesh.hub.apply(clusterKind, {
          metadata,
          spec: { ...spec, mesh: { managedElsewhere: true } },
        });
        for (const node of cluster.nodes) await node.loadImage(released.image.archive);
      }
      await mesh.hub.apply(clusterSetKind, {
        metadata: { name: 'lab' },
        spec: { clusters: ['east', 'west'], network: 'flat', cable },
      });
      await Promise.all(members.map(cluster => install(cluster, released)));
      await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
      await mesh.untilWarm();
      expect(await rules()).toMatch(/^149:/m);

      // A standby's own pods depend on the order of the two agents' rules.
      const [worker, standby] = ['east-worker-1', await mesh.standby(mesh.east)].map(mesh.podOn);
      const far = mesh.podOn('west-gateway-1').ip;
      for (const [version, expected] of [
        [current, /^106:/m],
        [released, /^150:/m],
      ]) {
        let beside;
        const seen = await worker.during(far, async () => {
          beside = await standby.during(far, async () => {
            for (const cluster of members) await install(cluster, version);
            await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
          });
        });
        expect([seen, beside]).toMatchObject([
          { udp: true, tcp: true },
          { udp: true, tcp: true },
        ]);
        await expect.poll(rules).toMatch(expected);
        if (version === current) expect(await rules()).not.toMatch(/^1(4\d|50):/m);
      }
      await Promise.all(members.map(cluster => helm(cluster, ['uninstall', 'atoll-mesh'])));
    },
    900_000,
  );
}
