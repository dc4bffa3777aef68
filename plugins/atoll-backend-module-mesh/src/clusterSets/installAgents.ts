import {
  Cluster,
  ClusterSet,
  clusterSetKind,
  extensionInstallKind,
  isReady,
  outageOf,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext, WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { MESH_NAMESPACE } from '@atoll/broker';
import { builtinTypes, hashOf } from '@atoll/kube';
import { brokerNamespaceOf } from '../broker/brokerObjects';
import { MemberTokens } from '../broker/memberTokens';
import { MeshConfig } from '../readMeshConfig';
import { graceLeftMs } from './graceLeftMs';
import { meshInstallsOf, putMeshInstall } from './installs';
import { planAgents } from './planAgents';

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

export interface AgentInputs {
  clusters: Cluster[];
  tokens: MemberTokens;
  config: MeshConfig;
}

/**
 * Gives each member its broker token and then its agents, and takes both from former members.
 * Returns what each cluster still waits for, and which have their newest token.
 */
export async function installAgents(
  set: ClusterSet,
  { clusters, tokens, config }: AgentInputs,
  context: ReconcileContext,
) {
  const { resources } = context;

  const installs = await meshInstallsOf(resources, set);
  const waiting = new Map<string, string>();
  const haveToken = new Set<string>();
  let recheckMs = Infinity;

  const placements = new Map<string, WantedObject[] | 'unknown'>();
  const revisions = new Map<string, string>();
  for (const cluster of set.spec.clusters) {
    const { data: issued, connection } = tokens.newest(cluster) ?? {};
    if (!issued?.token || !connection) {
      placements.set(cluster, 'unknown');
      waiting.set(cluster, 'Waiting for its broker token');
      continue;
    }
    const address = {
      server: base64(config.brokerUrl ?? connection.server),
      'ca.crt': connection.ca ? base64(connection.ca) : (issued['ca.crt'] ?? ''),
      namespace: base64(brokerNamespaceOf(set.metadata.name)),
    };
    placements.set(cluster, memberObjects({ ...address, token: issued.token }));
    revisions.set(cluster, hashOf(address));
  }
  for (const [cluster, install] of installs) {
    if (set.spec.clusters.includes(cluster)) continue;
    await resources.delete(extensionInstallKind, install.metadata);
    // The namespace has the record of the Helm release, so it stays until that is uninstalled.
    placements.set(cluster, 'unknown');
    waiting.set(cluster, 'Removing its agents');
  }

  const away = clusters.filter(outageOf).map(each => each.metadata.name);
  const plan = planAgents(set, installs, config.newestAgents, away);
  await resources.patchStatus(clusterSetKind, set.metadata, {
    agents: plan.pinned,
    newestAgents: config.newestAgents,
  });
  for (const { cluster, done, error } of await context.deliver('member', placements)) {
    const brokerRevision = revisions.get(cluster);
    if (!done) waiting.set(cluster, error ?? 'Delivering its broker token');
    const member = clusters.find(each => each.metadata.name === cluster);
    if (!done || !brokerRevision || !member) continue;
    haveToken.add(cluster);
    const install = await putMeshInstall(resources, set, member, {
      ...plan.agentsOf(cluster),
      brokerRevision,
    });
    const graceMs = graceLeftMs(install, Date.now());
    if (graceMs) recheckMs = Math.min(recheckMs, graceMs);
    else if (!isReady(install)) waiting.set(cluster, `Agents: ${readyCondition(install)?.message}`);
  }
  return { waiting, haveToken, recheckMs, upgrade: plan.upgrade };
}
