import {
  clusterKind,
  ClusterSet,
  clusterSetKind,
  exportedServiceKind,
  extensionInstallKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { withdrawGrantsOf } from './endSetAccess';
import { inSet } from './inSet';
import { BROKER_CHART, meshInstallsOf } from './installs';

/** Grants go first, while the agents are still there to take down their ServiceImports. */
export async function finalizeClusterSet(
  set: ClusterSet,
  { resources }: ReconcileContext,
): Promise<string | undefined> {
  const { name, deletionMode } = set.metadata;
  const release = deletionMode === 'release';

  if (await withdrawGrantsOf(set, resources)) return 'Withdrawing its grants';

  const installs = await meshInstallsOf(resources, set);
  for (const install of installs.values()) {
    await resources.delete(extensionInstallKind, install.metadata, { release });
  }
  if (installs.size) return `Removing the agents from ${[...installs.keys()].join(', ')}`;

  for (const service of await resources.list(exportedServiceKind, inSet(set)))
    await resources.delete(exportedServiceKind, service.metadata);
  for (const { metadata, status } of await resources.list(clusterKind)) {
    if (status.mesh?.clusterSet !== name) continue;
    await resources.patchStatus(clusterKind, metadata, { mesh: undefined });
  }
  const sets = await resources.list(clusterSetKind);
  if (sets.every(other => other.metadata.deletionTimestamp)) {
    await resources.delete(extensionInstallKind, { name: BROKER_CHART }, { release });
  }
  return undefined;
}
