import {
  API_VERSION,
  AtollClient,
  clusterKind,
  clusterSetKind,
  isReady,
  KindSummary,
  readyCondition,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { Lab } from '../Lab';
import { waitFor } from '../processes/waitFor';

const MEMBERS = ['east', 'west'];

export function untilReady(hub: AtollClient, kind: KindSummary, name: ResourceName) {
  return waitFor(
    `${kind.kind} ${name.name} to be ready`,
    async () => {
      const resource = await hub.get(kind, name);
      if (isReady(resource)) return resource;
      throw new Error(readyCondition(resource)?.message);
    },
    { timeoutMs: 180_000 },
  );
}

/** Makes members' kubeconfigs sign in through `atoll-lab`, which stands in for a company's login. */
async function describeSignIn(admin: AtollClient, lab: Lab, name: string): Promise<void> {
  const { metadata, spec } = await admin.get(clusterKind, { name });
  const exec = { command: 'atoll-lab', args: ['credential', name, '{name}'] };
  await admin.apply(clusterKind, {
    metadata,
    spec: { ...spec, signIn: { server: lab.cluster(name).server, exec } },
  });
  await untilReady(admin, clusterKind, { name });
}

/** Imports the lab's clusters and, where pods run, registers `edge` and makes the set `lab`. */
export async function seedPlatform(admin: AtollClient, lab: Lab): Promise<void> {
  async function importCluster(name: string) {
    const role = name === 'global' ? 'global' : 'third-party';
    await admin.importCluster({ name, role, connection: lab.cluster(name).connection });
    await untilReady(admin, clusterKind, { name });
    await describeSignIn(admin, lab, name);
  }
  await importCluster('global');
  await Promise.all(MEMBERS.map(importCluster));
  if (lab.mode !== 'full') return;
  const edge = lab.clusters.find(cluster => cluster.name === 'edge');
  await edge?.shell((await admin.registerCluster({ name: 'edge' })).command);
  await admin.applyAll([
    {
      apiVersion: API_VERSION,
      kind: 'ClusterSet',
      metadata: { name: 'lab' },
      spec: { clusters: MEMBERS, exports: 'approval', network: 'flat', cable: 'wireguard' },
    },
  ]);
  if (edge) {
    await untilReady(admin, clusterKind, { name: 'edge' });
    await describeSignIn(admin, lab, 'edge');
  }
  await untilReady(admin, clusterSetKind, { name: 'lab' });
}
