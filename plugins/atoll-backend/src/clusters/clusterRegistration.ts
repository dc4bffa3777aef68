import { clusterKind, usesCluster } from '@atoll/backstage-plugin-atoll-common';
import { registerKind, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { Hub } from '../Hub';
import { admitCluster } from './admitCluster';
import { finalizeCluster } from './finalizeCluster';
import { reconcileCluster } from './health/reconcileCluster';
import { nodesView } from './nodesView';
import { revokeJoinCommand } from './registration/registerCluster';
import { rotateToken } from './rotateToken';
import { issueWorkerJoin, precheckWorkload } from './workloadClusters';

const forbid = async ({ caller }: RequestContext) =>
  caller.platformRole === 'admin'
    ? undefined
    : "Only platform admins may manage a cluster's credentials";

export const clusterRegistration = (hub: Hub) =>
  registerKind(clusterKind, {
    alsoReadableBy: (caller, { metadata, spec }) =>
      usesCluster(caller, metadata.name) || caller.refs.includes(spec.owner ?? ''),
    async precheck(write, context) {
      const { owner, entityRef, role } = write.input.spec;
      const isMade = role === 'workload' && (write.previous?.spec.role ?? role) === role;
      const precheck = isMade ? await precheckWorkload(hub, write, context) : {};
      return {
        ...precheck,
        warnings: [...(precheck.warnings ?? []), ...(await context.checkRefs([owner, entityRef]))],
      };
    },
    admit: admitCluster,
    isIrreplaceable: ({ spec }) => spec.role === 'global',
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
        run: ({ resource, caller }) => rotateToken(hub, resource.metadata.name, caller.ref),
      },
      'join-command': { forbid, run: context => issueWorkerJoin(hub, context) },
      'revoke-join': {
        forbid,
        run: ({ resource, caller }) => revokeJoinCommand(hub, resource.metadata.name, caller.ref),
      },
    },
    // Not the cluster's own lane: that fills with waiting work just when the cluster dies.
    blocksOnCluster: ({ metadata }) => `${metadata.name} health`,
    reconcile: (cluster, context) => reconcileCluster(hub, cluster, context),
    finalize: (cluster, context) => finalizeCluster(hub, cluster, context),
  });
