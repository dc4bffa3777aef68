import { join } from 'node:path';
import {
  clusterKind,
  clusterSetKind,
  exportRequestKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openTeams } from '../e2e/grants/openTeams';
import { TestPod } from '../e2e/mesh/TestPod';
import { exportRequest } from '../integration/hub/documents';
import { ROOT, untilReady, waitFor } from '../lab';
import { buildReleased } from './buildReleased';

/** Replaces the cluster set with one whose agents Helm installs by hand, since this hub has never had the released chart. */
async function openByHand({ demo, mesh }, spec) {
  const members = [mesh.east, mesh.west];
  const released = await buildReleased(join(demo.lab.dir, 'released'));
  const current = {
    image: { name: demo.lab.agentImage },
    chart: join(ROOT, 'packages/charts/atoll-mesh'),
  };
  const helm = (cluster, args, input) =>
    execa('helm', [...args, '-natoll-mesh', `--kubeconfig=${cluster.kubeconfigPath}`], { input });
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

  await demo.atollctl('admin', ['delete', 'clusterset', 'lab', '--yes', '--wait']);
  for (const cluster of members) {
    const { metadata, spec: own } = await mesh.hub.get(clusterKind, { name: cluster.name });
    await mesh.hub.apply(clusterKind, {
      metadata,
      spec: { ...own, mesh: { managedElsewhere: true } },
    });
    for (const node of cluster.nodes) await node.loadImage(released.image.archive);
  }
  await mesh.hub.apply(clusterSetKind, {
    metadata: { name: 'lab' },
    spec: { clusters: ['east', 'west'], ...spec },
  });
  await Promise.all(members.map(cluster => install(cluster, released)));
  async function untilRunning(version) {
    if (version === released && spec.cable === 'vxlan') {
      // The hub looks for the workloads of today's chart, which has one more on that cable.
      await expect
        .poll(
          async () => readyCondition(await mesh.hub.get(clusterSetKind, { name: 'lab' })).message,
        )
        .toMatch(/^east: .*atoll-tunnel-device is not installed; west: .*is not installed$/);
    } else {
      await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
    }
    await mesh.untilWarm();
  }
  await untilRunning(released);
  const uninstall = () =>
    Promise.all(members.map(cluster => helm(cluster, ['uninstall', 'atoll-mesh'])));
  return { members, released, current, install, untilRunning, uninstall };
}

export function testRelease(shared) {
  test.each(['wireguard', 'vxlan'])(
    'a set on the released agents and %s is upgraded, and rolled back, under traffic',
    async cable => {
      const { mesh } = shared;
      const { members, released, current, install, untilRunning, uninstall } = await openByHand(
        shared,
        {
          network: 'flat',
          cable,
        },
      );
      const rules = () => mesh.east.exec('east-gateway-1', ['ip', 'rule']);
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
            await untilRunning(version);
          });
        });
        expect([seen, beside]).toMatchObject([
          { udp: true, tcp: true },
          { udp: true, tcp: true },
        ]);
        await expect.poll(rules).toMatch(expected);
        if (version === current) expect(await rules()).not.toMatch(/^1(4\d|50):/m);
      }
      await uninstall();
    },
    900_000,
  );

  test('released agents never widen a grant for one project, and work on after a rollback', async () => {
    const { demo, mesh } = shared;
    const { released, current, install, uninstall } = await openByHand(shared, {
      network: 'exports-only',
    });
    const echo = { name: 'echo', project: 'wires' };
    const message = async () => readyCondition(await mesh.hub.get(exportRequestKind, echo)).message;
    const { ip } = mesh.podOn('west-gateway-1');
    const teams = await openTeams(shared, { waits: false });
    await expect.poll(message).toContain('The agents on east, west are too old');

    // It hears of every datagram that arrives, whether or not an answer gets back.
    const arrived = ['nft', 'list', 'chain', 'ip', 'seen', 'in'];
    const from = pod => `ip saddr ${pod.ip} counter comment "${pod.namespace}";`;
    await mesh.west.exec('west-gateway-1', [
      'nft',
      `table ip seen { chain in { type filter hook forward priority 500; oifname "cni0" ${from(teams.ads)} oifname "cni0" ${from(teams.wires)} }; }`,
    ]);
    for (const pod of [teams.ads, teams.wires])
      await pod.sh(
        `(while sleep 0.1; do echo | socat -u - UDP:${ip}:7001,ttl=255 || true; done) >/dev/null 2>&1 &`,
      );

    await install(mesh.west, current);
    await expect.poll(message).toContain('The agents on east are too old');
    await install(mesh.east, current);
    await expect.poll(() => teams.wires.seenBy(ip)).toBe(teams.wires.ip);
    await install(mesh.east, released);
    await expect.poll(message).toContain('The agents on east are too old');
    const counts = await mesh.west.exec('west-gateway-1', arrived);
    expect(counts).toMatch(/packets 0 bytes 0 comment "ads"/);
    expect(counts).toMatch(/packets [1-9]\d* bytes \d+ comment "wires"/);

    // The newer agent's table is still on the nodes, and knows nothing of this pod.
    await (
      await demo.portal.client('owner')
    ).applyAll([exportRequest('wires', 'echo', { namespace: 'wires', clusters: ['west'] })]);
    await demo.atollctl('admin', ['approve', 'echo', '-p', 'wires']);
    const fresh = await TestPod.start(mesh.west, 'west-gateway-1', { name: 'fresh' });
    await expect.poll(() => teams.ads.seenBy(fresh.ip)).toBe(teams.ads.ip);
    await uninstall();
  }, 900_000);
}
