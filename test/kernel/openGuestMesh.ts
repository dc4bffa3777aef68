import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { brokerTypes } from '@atoll/broker';
import { execa } from 'execa';
import { TestBroker } from '../integration/mesh/TestBroker';
import { openApiOnlyLab } from '../integration/openApiOnlyLab';
import { ROOT } from '../lab';
import { nodeObject } from '../lab/clusters/clusterObjects';
import { copyNode } from '../lab/images/copyNode';
import { bridge } from '../lab/podNetworks/bridge';
import { API_HOST, buildNetwork } from './buildNetwork';
import { Guest } from './Guest';
import { GuestNode } from './GuestNode';
import { Namespace } from './Namespace';
import { SITES } from './sites';

const portOf = cluster => new URL(cluster.server).port;

/**
 * Two members, with their API servers on the host and their nodes in a guest. The broker is on
 * `west`. No agent runs yet.
 */
export async function openGuestMesh() {
  const { lab, discard } = await openApiOnlyLab();
  let guest;
  const close = async () => {
    await guest?.stop();
    await discard();
  };
  try {
    const clusters = await Promise.all(SITES.map(site => addMember(lab, site)));
    const broker = await TestBroker.install(lab.cluster('west'));
    const app = await buildApp(join(lab.dir, 'app'));
    guest = await Guest.boot(lab.dir, { app, ports: clusters.map(portOf) });
    await buildNetwork(guest, SITES);

    const nodes = [];
    for (const site of SITES) {
      const context = {
        cluster: lab.cluster(site.name),
        router: new Namespace(guest, site.router),
        brokerSecret: await joinSet(broker, site),
      };
      nodes.push(...site.nodes.map(node => new GuestNode(guest, node, context)));
    }
    const [client, server] = SITES.flatMap(site => site.nodes)
      .flatMap(node => node.pod ?? [])
      .map(({ name, address }) => Object.assign(new Namespace(guest, name), { address }));
    return { guest, broker, nodes, client, server, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function addMember(lab, { name, podCidr, nodes }) {
  const cluster = await lab.addCluster({ name, podCidr });
  const chart = ['atoll-mesh', join(ROOT, 'packages/charts/atoll-mesh')];
  const target = ['--namespace=atoll-mesh', '--create-namespace', `--set=clusterName=${name}`];
  await execa('helm', ['install', ...chart, ...target], {
    env: { KUBECONFIG: cluster.kubeconfigPath },
  });
  for (const node of nodes) {
    const input = JSON.stringify(nodeObject({ ...node, podCidr: `${node.pods}.0/24` }, bridge));
    await cluster.kubectl(['create', '--filename=-'], { input });
  }
  return cluster;
}

/** Gives the content of the member's Secret `atoll-broker`. */
async function joinSet(broker, { name, podCidr, probeCidr }) {
  const { connection } = await broker.join(name, podCidr);
  const spec = { cluster: name, podCidrs: [podCidr], serviceCidrs: [], probeCidr };
  await broker.write(brokerTypes.member, name, spec);
  return {
    server: `https://${API_HOST}:${portOf(connection)}`,
    'ca.crt': connection.ca,
    token: connection.token,
    namespace: broker.namespace,
  };
}

/** What the agents' image adds to Debian. */
async function buildApp(dir) {
  await execa('yarn', ['workspace', '@atoll/agent', 'build'], { cwd: ROOT });
  for (const folder of ['dist', 'daemons'])
    await cp(join(ROOT, 'packages/agent', folder), dir, { recursive: true });
  await copyNode(dir);
  return dir;
}
