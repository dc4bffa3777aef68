import { dirname } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { TOOLBOX_IMAGE } from '../lab';
import { peerFile } from '../lab/podNetworks/peerNetworks';

// The lab pulls no images, so its toolbox stands in for the suite's.
const IMAGES = ['docker.io/alpine/socat:1.7.4.4', 'docker.io/nicolaka/netshoot:v0.15'];

/** It replaces the cluster set. */
export function testConformance(shared) {
  test('the Multi-Cluster Services conformance suite passes', async () => {
    const { demo, mesh } = shared;
    await mesh.replaceSet({ clusters: ['east', 'west'] });
    for (const { cluster, node } of mesh.pods)
      await cluster.exec(node, [
        'ctr',
        '--namespace=k8s.io',
        'images',
        'tag',
        TOOLBOX_IMAGE,
        ...IMAGES,
      ]);
    const { all } = await execa(
      peerFile('conformance.test'),
      [`-kubeconfig=${demo.lab.kubeconfigPath}`, '-contexts=east,west', '-ginkgo.no-color'],
      { cwd: dirname(demo.lab.kubeconfigPath), all: true, reject: false, env: { no_proxy: '*' } },
    );
    expect(all).toMatch(/SUCCESS! -- 27 Passed \| 0 Failed \| 0 Pending \| 0 Skipped/);
  }, 1_800_000);
}
