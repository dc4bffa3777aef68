import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { KubeClient } from '@atoll/kube';
import merge from 'lodash/merge.js';
import { parse } from 'yaml';
import { demoOf } from '../e2e/demo/openDemo';
import { clusterSet } from '../integration/hub/documents';
import { freePort, Lab, ROOT, untilReady } from '../lab';
import { peerFile } from '../lab/podNetworks/peerNetworks';
import { buildPortal } from '../lab/portal/buildPortal';
import { Portal } from '../lab/portal/Portal';
import { Hosts } from './hosts/Hosts';
import { buildEngineImages, PEERS_IMAGE, tagCommand } from './images/buildEngineImages';
import { LabProvider } from './provider/LabProvider';

const [repository, tag] = PEERS_IMAGE.split(':');
const image = { repository, tag };

/** One of the docs' examples, with what the lab needs besides. */
export const example = (name, spec) =>
  merge(parse(readFileSync(join(ROOT, `docs/examples/${name}.yaml`), 'utf8')), { spec });

/** A hub whose global cluster has a node for the engines, and the set `lab` with the member `east`. */
export async function openEngines(install) {
  const dir = await mkdtemp(join(tmpdir(), 'atoll-engines-'));
  const images = await buildEngineImages();
  const lab = await Lab.open({ dir: join(dir, 'lab') });
  const portal = new Portal({
    ...{ dir: join(dir, 'portal'), port: await freePort(), agentImage: lab.agentImage },
    config: {
      atoll: { extensions: [{ name: 'flannel', source: { folder: peerFile('flannel-chart') } }] },
    },
  });
  let kube, provider;
  async function close() {
    await portal.stop();
    await Promise.all([provider?.stop(), lab.close()]);
    kube?.close();
    await rm(dir, { recursive: true, force: true });
  }

  try {
    const [global] = await Promise.all([
      lab.addCluster({ name: 'global', nodes: [{ name: 'global-1' }] }),
      lab.addCluster({ name: 'east' }),
      buildPortal(() => {}),
    ]);
    const [node] = global.nodes;
    for (const each of images) {
      await node.loadImage(each.archive);
      await global.exec(node.name, tagCommand(each));
    }
    // The API server calls webhooks by their Services, and has no kube-proxy beside it.
    await global.shell(`ip route add ${global.serviceCidr} via ${node.address}`);
    await Promise.all([install(global), portal.start()]);

    const hub = await portal.client('admin');
    for (const { name, connection } of lab.clusters) {
      const role = name === 'global' ? name : 'third-party';
      await hub.importCluster({ name, role, connection });
      await untilReady(hub, clusterKind, { name });
    }
    const set = { clusters: ['east'], exports: 'approval', cable: 'wireguard' };
    const values = { flannel: { image, flannel_cni: { image } } };
    await hub.applyAll([clusterSet('lab', set), example('flannel', { values })]);

    const hosts = new Hosts(lab, images);
    kube = new KubeClient(global.connectionOf('system'));
    provider = new LabProvider(kube, hosts, lab.hostAddress);
    const demo = demoOf(lab, portal);
    const admin = (line, document) =>
      demo.atollctl('admin', line.split(' '), JSON.stringify(document));
    const stepsOf = async name =>
      JSON.stringify((await hub.get(clusterKind, { name })).status.progress?.steps);
    return { ...demo, dir, hub, global, hosts, provider, admin, stepsOf, close };
  } catch (error) {
    await close();
    throw error;
  }
}
