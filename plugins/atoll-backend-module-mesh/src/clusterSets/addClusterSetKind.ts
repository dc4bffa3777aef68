import {
  clusterKind,
  ClusterSet,
  clusterSetKind,
  describeResource,
  usesCluster,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  registerKind,
  ResourceAction,
  setOf,
} from '@atoll/backstage-plugin-atoll-node';
import { pausedForMs } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { checkEpochTask } from '../broker/brokerEpoch';
import { clearBrokerTask } from '../broker/clearBrokerTask';
import { readTokensTask } from '../broker/memberTokens';
import { readBrokerTask } from '../broker/readBrokerTask';
import { MeshConfig } from '../readMeshConfig';
import { admitClusterSet, admitMemberRanges } from './admitClusterSet';
import { diagnosisView } from './diagnosisView';
import { closeBrokerTask, endSetAccess } from './endSetAccess';
import { finalizeClusterSet } from './finalizeClusterSet';
import { reconcileClusterSet } from './reconcileClusterSet';
import { tunnelsView } from './tunnelsView';

const replacing = (
  field: 'tokensIssuedAt' | 'keysIssuedAt',
): ResourceAction<ClusterSet['spec'], ClusterSet['status']> => ({
  forbid: async ({ caller }) =>
    caller.platformRole === 'admin'
      ? undefined
      : "Only platform admins may replace a cluster set's tokens or keys",
  async run({ resource, commit }) {
    if (pausedForMs(resource))
      throw new ConflictError(
        'It is paused, so the old ones would stay in use. End the pause first',
      );
    return commit(async () => ({ [field]: new Date().toISOString() }));
  },
});

export function addClusterSetKind(kinds: AtollKindsExtensionPoint, config: MeshConfig): void {
  for (const task of [
    readBrokerTask,
    readTokensTask,
    checkEpochTask,
    clearBrokerTask,
    closeBrokerTask,
  ])
    kinds.addTask<unknown, unknown>(task);
  kinds.addKind(
    registerKind(clusterSetKind, {
      alsoReadableBy: (caller, { spec }) => spec.clusters.some(name => usesCluster(caller, name)),
      admit: (write, resources) => admitClusterSet(write, resources, config),
      destroys: ({ spec }) =>
        spec.clusters.length ? 'its tunnels, its grants and the agents on its members' : undefined,
      publicFacts: ({ spec: { owner, description, clusters } }) => ({
        owner,
        description,
        clusters,
      }),
      actions: { rotate: replacing('tokensIssuedAt'), 'rotate-keys': replacing('keysIssuedAt') },
      views: { diagnosis: diagnosisView },
      reconcile: (set, context) => reconcileClusterSet(set, context, config),
      endAccess: endSetAccess,
      finalize: finalizeClusterSet,
    }),
  );

  kinds.addView(clusterKind, 'tunnels', tunnelsView);
  kinds.addAdmissionCheck(clusterKind, (write, resources) =>
    admitMemberRanges(write, resources, config),
  );
  kinds.addEditEffects(clusterSetKind, async (before, after) =>
    before.spec.clusters
      .filter(name => !after.spec.clusters.includes(name))
      .map(name => ({
        effect: `${name} leaves the set: its agents are uninstalled, and its exports and imports end`,
        detach: async () => {},
      })),
  );
  kinds.addEditEffects(clusterSetKind, async (before, after) =>
    before.spec.exports !== 'open' && after.spec.exports === 'open' && after.spec.clusters.length
      ? [
          {
            effect:
              'approvals end: every ServiceExport on its members is offered to all of them, also one that nobody has approved',
            detach: async () => {},
          },
        ]
      : [],
  );
  kinds.addEditEffects(clusterKind, async (before, { metadata, status }, resources) => {
    const set = await setOf(resources, metadata.name);
    if (!set || (before.status.identity ?? status.identity) === status.identity) return [];
    const tokensIssuedAt = new Date().toISOString();
    return [
      {
        effect: 'the broker token of the cluster that it replaces ends',
        isRoutine: true,
        detach: writer => writer.patchStatus(clusterSetKind, set.metadata, { tokensIssuedAt }),
      },
    ];
  });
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
