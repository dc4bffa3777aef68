import { FormerCluster, formerClusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import { notReady, ready, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, isKubeError, KubeClient, MANAGED_LABEL } from '@atoll/kube';
import {
  deleteHubAccount,
  diagnoseConnection,
  hasOtherToken,
  readVersion,
} from '@atoll/onboarding';
import { Hub } from '../../Hub';
import { CONNECTOR } from '../registration/joinCommand';

const RETRY_MS = 3_000;
const PATIENT_RETRY_MS = 60_000;
const PATIENT_AFTER_MS = 3_600_000;

async function endAccess({ spec }: FormerCluster, client: KubeClient): Promise<void> {
  await readVersion(client);
  if (await hasOtherToken(client)) return;
  const selection = { labelSelector: MANAGED_LABEL, metadataOnly: true };
  const { items } = await client.list(builtinTypes.roleBinding, selection);
  for (const binding of spec.keepsBindings ? [] : items) await client.delete(binding);
  const connector = await client.get(builtinTypes.namespace, { name: CONNECTOR });
  await deleteHubAccount(client, connector ? [connector] : []);
}

export const formerClusterRegistration = ({ credentials, connectors }: Hub) =>
  registerKind(formerClusterKind, {
    async admit({ verified }) {
      if (!verified) refuse('', 'Only Atoll writes a FormerCluster. To give up on one, delete it');
    },
    blocksOnCluster: ({ metadata }) => metadata.name,

    async reconcile(former, context) {
      const { metadata, spec } = former;
      // The shared client would first mark the cluster as this hub's.
      const client = new KubeClient((await context.client(metadata.name)).connection);
      try {
        await endAccess(former, client);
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
