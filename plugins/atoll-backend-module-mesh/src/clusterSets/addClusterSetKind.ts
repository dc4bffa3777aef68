import {
  clusterKind,
  clusterSetKind,
  describeResource,
  usesCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { MeshConfig } from '../readMeshConfig';
import { admitClusterSet, admitMemberRanges } from './admitClusterSet';
import { finalizeClusterSet } from './finalizeClusterSet';
import { reconcileClusterSet } from './reconcileClusterSet';

export function addClusterSetKind(kinds: AtollKindsExtensionPoint, config: MeshConfig): void {
  kinds.addKind(
    registerKind(clusterSetKind, {
      alsoReadableBy: (caller, { spec }) => spec.clusters.some(name => usesCluster(caller, name)),
      admit: admitClusterSet,
      publicFacts: ({ spec: { owner, description, clusters } }) => ({
        owner,
        description,
        clusters,
      }),
      reconcile: (set, context) => reconcileClusterSet(set, context, config),
      finalize: finalizeClusterSet,
    }),
  );

  kinds.addAdmissionCheck(clusterKind, admitMemberRanges);
  kinds.addDeletionBlocker(clusterKind, async ({ metadata, spec }, resources) =>
    (await resources.list(clusterSetKind))
      .filter(set => spec.role === 'global' || set.spec.clusters.includes(metadata.name))
      .map(set => describeResource(set.kind, set.metadata)),
  );
}
