import {
  clusterKind,
  clusterSetKind,
  describeResource,
  usesCluster,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  registerKind,
  RequestContext,
} from '@atoll/backstage-plugin-atoll-node';
import { MeshConfig } from '../readMeshConfig';
import { admitClusterSet, admitMemberRanges } from './admitClusterSet';
import { diagnosisView } from './diagnosisView';
import { finalizeClusterSet } from './finalizeClusterSet';
import { reconcileClusterSet } from './reconcileClusterSet';

const onlyAdmins = async ({ caller }: RequestContext) =>
  caller.platformRole === 'admin'
    ? undefined
    : "Only platform admins may replace a cluster set's tokens or keys";

export function addClusterSetKind(kinds: AtollKindsExtensionPoint, config: MeshConfig): void {
  kinds.addKind(
    registerKind(clusterSetKind, {
      alsoReadableBy: (caller, { spec }) => spec.clusters.some(name => usesCluster(caller, name)),
      admit: (write, resources) => admitClusterSet(write, resources, config),
      publicFacts: ({ spec: { owner, description, clusters } }) => ({
        owner,
        description,
        clusters,
      }),
      actions: {
        rotate: {
          forbid: onlyAdmins,
          run: ({ commit }) => commit(async () => ({ tokensIssuedAt: new Date().toISOString() })),
        },
        'rotate-keys': {
          forbid: onlyAdmins,
          run: ({ commit }) => commit(async () => ({ keysIssuedAt: new Date().toISOString() })),
        },
      },
      views: { diagnosis: diagnosisView },
      reconcile: (set, context) => reconcileClusterSet(set, context, config),
      finalize: finalizeClusterSet,
    }),
  );

  kinds.addAdmissionCheck(clusterKind, (write, resources) =>
    admitMemberRanges(write, resources, config),
  );
  kinds.addDependents(clusterKind, async ({ metadata: { name }, spec }, resources) =>
    (await resources.list(clusterSetKind))
      .filter(set => spec.role === 'global' || set.spec.clusters.includes(name))
      .map(set => ({
        effect: `${describeResource(set.kind, set.metadata)} ${spec.role === 'global' ? 'has its broker there' : 'loses the member, and its agents are uninstalled'}`,
        detach: writer =>
          writer.amend(clusterSetKind, set.metadata, {
            ...set.spec,
            clusters: set.spec.clusters.filter(member => member !== name),
          }),
      })),
  );
}
