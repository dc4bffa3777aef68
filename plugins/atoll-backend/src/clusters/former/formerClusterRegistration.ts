import { FormerCluster, formerClusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import { notReady, ready, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, isKubeError, KubeClient, MANAGED_LABEL, ownerOf } from '@atoll/kube';
import {
  deleteHubAccount,
  diagnoseConnection,
  hasOtherToken,
  readVersion,
} from '@atoll/onboarding';
import { unbindMembers } from '../../delivery/unbindMembers';
import { Hub } from '../../Hub';
import { connectorObjects } from '../registration/connectorObjects';

const RETRY_MS = 3_000;
const PATIENT_RETRY_MS = 60_000;
const PATIENT_AFTER_MS = 3_600_000;

async function endAccess(
  { spec }: FormerCluster,
  client: KubeClient,
  note: (detail: string) => Promise<void>,
): Promise<void> {
  await readVersion(client);
  if (await hasOtherToken(client)) return;
  const selection = { labelSelector: MANAGED_LABEL, metadataOnly: true };
  const { items } = await client.list(builtinTypes.roleBinding, selection);
  const byNamespace = Map.groupBy(spec.keepsBindings ? [] : items, each => each.metadata.namespace);
  for (const [namespace = '', bindings] of byNamespace) {
    const [owner] = bindings.map(ownerOf);
    await unbindMembers(client, { namespace, owner }, note);
    for (const binding of bindings) await client.delete(binding);
  }
  await deleteHubAccount(client, await connectorObjects(client));
}

export const formerClusterRegistration = ({ credentials, connectors }: Hub) =>
  registerKind(formerClusterKind, {
    async admit({ verified }) {
      if (!verified) refuse('', 'Only Atoll writes a FormerCluster. To give up on one, delete it');
    },
    destroys: ({ spec }) =>
      `the credential with which Atoll would end its cluster-admin account on ${spec.cluster}${spec.keepsBindings ? '' : " and the teams' bindings"}. If that cluster still exists, that access stays`,
    blocksOnCluster: ({ metadata }) => metadata.name,

    async reconcile(former, context) {
      const { metadata, spec } = former;
      // The shared client would first mark the cluster as this hub's.
      const client = new KubeClient((await context.client(metadata.name)).connection);
      try {
        await endAccess(former, client, detail =>
          context.resources.note(formerClusterKind, metadata, { verb: 'unbind', detail }),
        );
      } catch (error) {
        // Its token has ended in another way, or another cluster has the address now.
        if (!isKubeError(error, 401)) {
          const isOld = Date.now() - Date.parse(metadata.creationTimestamp) > PATIENT_AFTER_MS;
          const message = `Atoll's account on the former ${spec.cluster} ends when it answers: ${diagnoseConnection(error).message}. If it is gone for good, run "atollctl delete formercluster ${metadata.name}"`;
          const requeueAfterMs = isOld ? PATIENT_RETRY_MS : RETRY_MS;
          return { ...notReady('AccountLeft', message), requeueAfterMs };
        }
      } finally {
        client.close();
      }
      await context.resources.delete(formerClusterKind, metadata);
      return ready("Atoll's account has ended");
    },

    async finalize({ metadata }) {
      await connectors.forget(metadata.name);
      await credentials.delete(metadata.name);
      return undefined;
    },
  });
