import { clusterKind, usesCluster } from '@atoll/backstage-plugin-atoll-common';
import { registerKind, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { WriteHolds } from '../recovery/WriteHolds';
import { admitCluster } from './admitCluster';
import { finalizeCluster, RemovalParts } from './finalizeCluster';
import { endAccountTask } from './former/endAccountTask';
import { formerClusterRegistration } from './former/formerClusterRegistration';
import { probeTask } from './health/probeTask';
import { ClusterTasks, reconcileCluster } from './health/reconcileCluster';
import { leaveTask } from './leaveTask';
import { nodesView } from './nodesView';
import { OnboardingParts } from './onboarding/onboardCluster';
import { onboardTask } from './onboarding/onboardTask';
import { revokeJoinCommand } from './registration/registerCluster';
import { rotateToken, rotateTokenTask } from './rotateToken';
import { issueWorkerJoin, precheckWorkload, WorkloadParts } from './workloadClusters';
import { pausedOn } from './pausedOn';

type ClusterKindParts = OnboardingParts & RemovalParts & WorkloadParts & { holds: WriteHolds };

const forbid = async ({ caller }: RequestContext) =>
  caller.platformRole === 'admin'
    ? undefined
    : "Only platform admins may manage a cluster's credentials";

const clusterRegistration = (parts: ClusterKindParts, tasks: ClusterTasks) =>
  registerKind(clusterKind, {
    alsoReadableBy: (caller, { metadata, spec }) =>
      usesCluster(caller, metadata.name) || caller.refs.includes(spec.owner ?? ''),
    async precheck(write, context) {
      const { owner, entityRef, role } = write.input.spec;
      const isMade = role === 'workload' && (write.previous?.spec.role ?? role) === role;
      const precheck = isMade ? await precheckWorkload(parts, write, context) : {};
      return {
        ...precheck,
        warnings: [...(precheck.warnings ?? []), ...(await context.checkRefs([owner, entityRef]))],
      };
    },
    admit: admitCluster,

    destroys: ({ spec }) =>
      spec.role === 'workload' ? 'the cluster, with everything that runs on it' : undefined,
    publicFacts: ({ spec: { owner, description, entityRef, role } }) => ({
      owner,
      description,
      entityRef,
      clusterRole: role,
    }),
    views: { nodes: nodesView },
    actions: {
      rotate: {
        forbid,
        run({ resource, caller, client }) {
          const { name } = resource.metadata;
          return rotateToken(
            parts,
            { name, actor: caller.ref },
            {
              client: () => client(name),
              permit: async () => parts.holds.admit(name, await client(name)),
            },
          );
        },
      },
      'join-command': { forbid, run: context => issueWorkerJoin(parts, context) },
      'revoke-join': {
        forbid,
        run: ({ resource, caller }) => revokeJoinCommand(parts, resource.metadata.name, caller.ref),
      },
    },

    reconcile: (cluster, context) => reconcileCluster(parts, tasks, cluster, context),
    finalize: (cluster, context) => finalizeCluster(parts, cluster, context),
  });

export function addClusterKinds(parts: ClusterKindParts): void {
  const { store, registry, holds, credentials, connectors } = parts;
  const tasks = {
    probe: probeTask(store, holds),
    rotate: rotateTokenTask(parts),
    onboard: onboardTask(parts),
  };
  for (const task of [...Object.values(tasks), leaveTask, endAccountTask])
    registry.addTask<unknown, unknown>(task);
  registry.addKind(clusterRegistration(parts, tasks));
  // What depends on the global cluster cannot do without it.
  registry.addDeletionBlocker(clusterKind, async (cluster, resources) =>
    cluster.spec.role === 'global'
      ? (await registry.dependentsOf(cluster, resources)).map(each => each.effect)
      : [],
  );
  registry.addDeletionBlocker(clusterKind, pausedOn);
  registry.addKind(formerClusterRegistration(credentials, connectors));
}
