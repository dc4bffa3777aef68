import { formerClusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, isKubeError, MANAGED_LABEL, ownerOf } from '@atoll/kube';
import {
  deleteHubAccount,
  diagnoseConnection,
  hasOtherToken,
  readVersion,
} from '@atoll/onboarding';
import { unbindMembers } from '../../delivery/unbindMembers';
import { connectorObjects } from '../registration/connectorObjects';

const RETRY_MS = 3_000;
const PATIENT_RETRY_MS = 60_000;
const PATIENT_AFTER_MS = 3_600_000;

interface EndAccountOrder {
  keepsBindings?: boolean;
  since: string;
}

/** It asks for no permit, which would mark the cluster as this hub's. */
async function endAccess({ keepsBindings }: EndAccountOrder, context: TaskContext): Promise<void> {
  const client = await context.client();
  await readVersion(client);
  if (await hasOtherToken(client)) return;
  const selection = { labelSelector: MANAGED_LABEL, metadataOnly: true };
  const { items } = await client.list(builtinTypes.roleBinding, selection);
  const byNamespace = Map.groupBy(keepsBindings ? [] : items, each => each.metadata.namespace);
  const note = (detail: string) =>
    context.note(
      { kind: formerClusterKind.kind, name: context.cluster },
      { verb: 'unbind', detail },
    );
  for (const [namespace = '', bindings] of byNamespace) {
    const [owner] = bindings.map(ownerOf);
    await unbindMembers(client, { namespace, owner }, note);
    for (const binding of bindings) await client.delete(binding);
  }
  await deleteHubAccount(client, await connectorObjects(client));
}

/** Ends Atoll's account, and the teams' access, on a former cluster once that answers. */
export const endAccountTask: ClusterTask<
  EndAccountOrder,
  { hasEnded?: boolean; problem?: string }
> = {
  name: 'end-account',
  async run(order, context) {
    try {
      if (!context.previous?.hasEnded) await endAccess(order, context);
    } catch (error) {
      // With a 401, its token has ended in another way, or another cluster has the address now.
      if (!isKubeError(error, 401)) {
        const isOld = Date.now() - Date.parse(order.since) > PATIENT_AFTER_MS;
        const output = { problem: diagnoseConnection(error).message };
        return { output, requeueAfterMs: isOld ? PATIENT_RETRY_MS : RETRY_MS };
      }
    }
    return { output: { hasEnded: true } };
  },
};
