import { clusterKind, usesCluster } from '@atoll/backstage-plugin-atoll-common';
import { registerKind, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { Hub } from '../Hub';
import { admitCluster } from './admitCluster';
import { finalizeCluster } from './finalizeCluster';
import { reconcileCluster } from './health/reconcileCluster';
import { revokeJoinCommand } from './registration/registerCluster';
import { rotateToken } from './rotateToken';

const forbid = async ({ caller }: RequestContext) =>
  caller.platformRole === 'admin'
    ? undefined
    : "Only platform admins may manage a cluster's credentials";

export const clusterRegistration = (hub: Hub) =>
  registerKind(clusterKind, {
    alsoReadableBy: (caller, { metadata, spec }) =>
      usesCluster(caller, metadata.name) || caller.refs.includes(spec.owner ?? ''),
    precheck: async ({ input: { spec } }, context) => ({
      warnings: await context.checkRefs([spec.owner, spec.entityRef]),
    }),
    admit: admitCluster,
    isIrreplaceable: ({ spec }) => spec.role === 'global',
    publicFacts: ({ spec: { owner, description, entityRef, role } }) => ({
      owner,
      description,
      entityRef,
      clusterRole: role,
    }),
    actions: {
      rotate: {
        forbid,
        run: ({ resource, caller }) => rotateToken(hub, resource.metadata.name, caller.ref),
      },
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
