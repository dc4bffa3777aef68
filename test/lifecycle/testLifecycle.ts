import {
  clusterKind,
  clusterSetKind,
  extensionInstallKind,
} from '@atoll/backstage-plugin-atoll-common';
import { beforeAll, expect, test } from 'vitest';
import { FLOWING, TestPod } from '../e2e/mesh/TestPod';
import { extensionInstall } from '../integration/hub/documents';
import { ROOT, untilReady, waitFor } from '../lab';

const NEXT_IMAGE = 'atoll.local/agent:next';

export function testLifecycle(shared) {
  let demo, mesh, worker, farPod;

  beforeAll(() => {
    ({ demo, mesh } = shared);
    worker = mesh.podOn('east-worker-1');
    farPod = mesh.podOn('west-gateway-1');
  });

  const atollctl = (line, document) =>
    demo.atollctl('admin', line.split(' '), JSON.stringify(document));
  const read = async (cluster, line) =>
    JSON.parse(await demo.lab.cluster(cluster).kubectl(['get', ...line.split(' '), '-ojson']));
  const nodesOfNorth = async () =>
    (await read('north', 'nodes')).items.map(({ metadata, status }) => [
      status.nodeInfo.kubeletVersion,
      metadata.labels['atoll.dev/gateway'],
    ]);
  const imagesOn = async cluster => {
    const { items } = await read(cluster, 'daemonsets,deployments -natoll-mesh');
    return [...new Set(items.map(each => each.spec.template.spec.containers[0].image))];
  };
  async function callFromNorth() {
    const north = demo.lab.cluster('north');
    const pod = await TestPod.start(north, north.nodes.at(-1).name, { namespace: 'default' });
    expect(await waitFor('an answer', () => pod.seenBy(farPod.ip))).toBe(pod.ip);
  }

  test('an extension runs on a registered cluster', async () => {
    await atollctl(
      'apply -f- --wait',
      extensionInstall('hello', {
        extension: 'hello',
        cluster: 'edge',
        namespace: 'hello',
        values: { text: 'On $(the) edge' },
      }),
    );
    const call = ['exec', '-nhello', 'deployment/hello', '--', 'curl', '-s', 'localhost:8080'];
    expect(await demo.lab.cluster('edge').kubectl(call)).toBe('On $(the) edge');
    await atollctl('delete extensioninstall hello --yes --wait');
  });

  test('a new workload cluster joins its set by itself, with ranges and a gateway of its own', async () => {
    await atollctl(`apply --wait -f ${ROOT}/docs/examples/workload-cluster.yaml`);
    expect(await nodesOfNorth()).toEqual([['v1.33.4', 'true']]);
    await callFromNorth();
  });

  test('its upgrade replaces its machines, and scaling adds one, while others go on talking', async () => {
    const seen = await worker.during(farPod.ip, async () => {
      await atollctl('upgrade north v1.34.3 --wait');
      await atollctl('scale north 2 --wait');
    });
    expect(seen).toMatchObject(FLOWING);
    await expect.poll(nodesOfNorth).toEqual([
      ['v1.34.3', 'true'],
      ['v1.34.3', 'true'],
    ]);
    await expect
      .poll(async () => (await mesh.hub.get(clusterKind, { name: 'north' })).status)
      .toMatchObject({ version: 'v1.34.3', nodes: { ready: 2 } });
    await callFromNorth();
  });

  test('deleting it ends the cluster, and its set goes on', async () => {
    await atollctl('delete cluster north --yes');
    expect(demo.lab.clusters.map(each => each.name)).not.toContain('north');
    expect((await untilReady(mesh.hub, clusterSetKind, { name: 'lab' })).spec.clusters).toEqual([
      'east',
      'west',
    ]);
  });

  test('under traffic, agents that do not start are rolled back, and good ones reach every member', async () => {
    for (const cluster of demo.lab.clusters) {
      for (const node of cluster.nodes)
        await cluster.exec(node.name, [
          'ctr',
          '--namespace=k8s.io',
          'images',
          'tag',
          demo.lab.agentImage,
          NEXT_IMAGE,
        ]);
    }
    const release = async () =>
      (await mesh.hub.get(extensionInstallKind, { name: 'atoll-mesh.west' })).status.release;
    const untouched = await release();
    const devices = async () =>
      (
        await read('east', 'pods -natoll-mesh -lapp.kubernetes.io/component=tunnel-device')
      ).items.map(pod => pod.metadata.uid);
    const working = await devices();
    const seen = await worker.during(farPod.ip, async () => {
      await mesh.changeSet({
        agents: { image: 'atoll.local/agent:missing', rollBackAfterSeconds: 5 },
      });
      await expect
        .poll(() => atollctl('get clusterset lab'))
        .toMatch(/RolledBack.*0 of 2 done. east: After 5 s/);
      expect(await imagesOn('east')).toEqual([demo.lab.agentImage]);
      expect(await release()).toEqual(untouched);
      expect(await devices()).toEqual(expect.arrayContaining(working));

      await mesh.changeSet({ agents: { image: NEXT_IMAGE } });
      await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
    });
    expect(seen).toMatchObject(FLOWING);
    expect([await imagesOn('east'), await imagesOn('west')]).toEqual([[NEXT_IMAGE], [NEXT_IMAGE]]);
    await mesh.untilWarm();
  });

  test('every agent serves metrics', async () => {
    const { items } = await read(
      'east',
      'pods -natoll-mesh -lapp.kubernetes.io/component!=tunnel-device',
    );
    const running = items.filter(each => !each.metadata.deletionTimestamp);
    expect(new Set(running.map(each => each.spec.containers[0].name)).size).toBe(4);
    for (const { spec, status } of running) {
      const url = `${status.podIP}:${spec.containers[0].ports[0].containerPort}/metrics`;
      expect(await worker.sh(`curl -sS ${url}`)).toMatch(
        /^atoll_agent_ready 1$[^]*^atoll_agent_failures_total \d/m,
      );
    }
  });
}
