import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, ObjectName } from '@atoll/kube';
import { isAtolls } from '../engines/engineObjects';
import { tenantType } from './tenantControlPlane';

const RECHECK_MS = 1_000;

/** Deletes a control plane that Atoll has asked Kamaji for, and reports when it is gone. */
export const deleteTenantTask: ClusterTask<ObjectName, { isGone: boolean }> = {
  name: 'delete-tenant',
  async run(name, context) {
    const client = await context.client();
    const tenant = await client.get(tenantType, name);
    if (!tenant || !isAtolls(tenant)) return { output: { isGone: true } };
    if (!tenant.metadata.deletionTimestamp) {
      await context.permit(`Delete ${describeObject(tenant)}`);
      await client.delete(tenant);
    }
    return { output: { isGone: false }, requeueAfterMs: RECHECK_MS };
  },
};
