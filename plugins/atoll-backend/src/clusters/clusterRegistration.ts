import { clusterKind, usesCluster } from '@atoll/backstage-plugin-atoll-common';
import { notReady, ready, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, isKubeError, KubeNode } from '@atoll/kube';
import { CredentialStore } from '../credentials/CredentialStore';
import { admitCluster } from './admitCluster';
import { detectNetwork } from './detectNetwork';
import { diagnoseConnection } from './diagnoseConnection';
import { deleteHubAccount } from './hubAccount';

/** An open watch outlives a revoked token, so only a new request shows that the account works. */
const PROBE_INTERVAL_MS = 20_000;
const KUBE_PROXY = { namespace: 'kube-system', name: 'kube-proxy' };

const isNodeReady = (node: KubeNode) =>
  node.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

export const clusterRegistration = (credentials: CredentialStore, isSingleCluster: boolean) =>
  registerKind(clusterKind, {
    alsoReadableBy: (caller, { metadata }) => usesCluster(caller, metadata.name),
    admit: admitCluster,
    publicFacts: ({ spec }) => ({
      owner: spec.owner,
      description: spec.description,
      clusterRole: spec.role,
    }),
    blocksOnCluster: ({ metadata }) => metadata.name,

    async reconcile({ metadata: { name }, spec }, context) {
      const client = await context.client(name);
      const nodes = await context.observe(name, builtinTypes.node);
      const proxy = await context.observe(name, builtinTypes.configMap, {
        namespace: KUBE_PROXY.namespace,
        fieldSelector: `metadata.name=${KUBE_PROXY.name}`,
      });
      const requeueAfterMs = PROBE_INTERVAL_MS;

      let version, serviceCidrs;
      try {
        version = (await client.request<{ gitVersion: string }>('GET', '/version')).gitVersion;
        serviceCidrs = await client.list(builtinTypes.serviceCidr).catch((error: unknown) => {
          // Kubernetes serves this API from 1.33 on.
          if (isKubeError(error, 404)) return { items: [] };
          throw error;
        });
      } catch (error) {
        return { ...diagnoseConnection(error), requeueAfterMs };
      }
      if (!nodes.synced || !proxy.synced) {
        const message = nodes.error ?? proxy.error ?? 'Reading its nodes';
        return { ...notReady('Connecting', message), requeueAfterMs };
      }

      const all = nodes.items();
      return {
        ...ready('Connected'),
        requeueAfterMs,
        status: {
          version,
          takesProjects: spec.role !== 'global' || isSingleCluster,
          nodes: { total: all.length, ready: all.filter(isNodeReady).length },
          network: detectNetwork(proxy.get(KUBE_PROXY), all, serviceCidrs.items),
        },
      };
    },

    async finalize({ metadata: { name, deletionMode } }, context) {
      if (deletionMode === 'delete' && (await credentials.read(name))) {
        try {
          await deleteHubAccount(await context.client(name));
        } catch (error) {
          // An account that is refused is gone already.
          if (!isKubeError(error, 401, 403)) {
            throw new Error(
              `${diagnoseConnection(error).message}. Release the cluster to leave Atoll's account on it`,
              { cause: error },
            );
          }
        }
      }
      await credentials.delete(name);
      return undefined;
    },
  });
