import {
  ClusterSet,
  extensionInstallKind,
  isReady,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext, WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, hashOf, MANAGED_LABEL } from '@atoll/kube';
import { brokerNamespaceOf, memberAccountName } from '../broker/brokerObjects';
import { MeshConfig } from '../readMeshConfig';
import { MESH_NAMESPACE, meshInstallsOf, putMeshInstall } from './installs';

const base64 = (text: string) => Buffer.from(text).toString('base64');

/** The token goes in a Secret of its own, and so stays out of Helm's values. */
function memberObjects(brokerSecret: Record<string, string>): WantedObject[] {
  const labels = { 'pod-security.kubernetes.io/enforce': 'privileged' };
  const metadata = { namespace: MESH_NAMESPACE, name: 'atoll-broker' };
  return [
    { manifest: { ...builtinTypes.namespace, metadata: { name: MESH_NAMESPACE, labels } } },
    { manifest: { ...builtinTypes.secret, metadata, data: brokerSecret } },
  ];
}

/**
 * Gives each member its broker account and then its agents, and takes both from former members.
 * Returns what each cluster still waits for.
 */
export async function installAgents(
  set: ClusterSet,
  global: string,
  config: MeshConfig,
  context: ReconcileContext,
): Promise<Map<string, string>> {
  const { resources } = context;
  const namespace = brokerNamespaceOf(set.metadata.name);
  const { connection } = await context.client(global);
  const secrets = await context.observe(global, builtinTypes.secret, {
    labelSelector: MANAGED_LABEL,
  });
  const server = config.brokerUrl ?? connection.server;
  const installs = await meshInstallsOf(resources, set);
  const waiting = new Map<string, string>();

  const placements = new Map<string, WantedObject[] | 'unknown'>();
  const revisions = new Map<string, string>();
  for (const cluster of set.spec.clusters) {
    const issued = secrets.get({ namespace, name: memberAccountName(cluster) })?.data;
    if (!issued?.token) {
      placements.set(cluster, 'unknown');
      waiting.set(cluster, 'Waiting for its broker account');
      continue;
    }
    const address = {
      server: base64(server),
      'ca.crt': connection.ca ? base64(connection.ca) : (issued['ca.crt'] ?? ''),
      namespace: base64(namespace),
    };
    placements.set(cluster, memberObjects({ ...address, token: issued.token }));
    revisions.set(cluster, hashOf(address));
  }
  for (const [cluster, install] of installs) {
    if (set.spec.clusters.includes(cluster)) continue;
    await resources.delete(extensionInstallKind, install.metadata);
    // The namespace holds Helm's record of the release, so it stays until that is uninstalled.
    placements.set(cluster, 'unknown');
    waiting.set(cluster, 'Removing its agents');
  }

  for (const { cluster, done, error } of await context.deliver('member', placements)) {
    const brokerRevision = revisions.get(cluster);
    if (!done) waiting.set(cluster, error ?? 'Delivering its broker account');
    if (!done || !brokerRevision) continue;
    const values = { image: config.agentImage, brokerRevision };
    const install = await putMeshInstall(resources, set, cluster, values);
    if (!isReady(install)) waiting.set(cluster, `Agents: ${readyCondition(install)?.message}`);
  }
  return waiting;
}
