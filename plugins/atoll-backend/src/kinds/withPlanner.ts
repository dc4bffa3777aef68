import { Resource } from '@atoll/backstage-plugin-atoll-common';
import {
  AddedPlanner,
  KindRegistration,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';

export interface Planner extends Pick<KindRegistration, 'endAccess' | 'finalize'> {
  /** It gives nothing for a kind that has no status to work out. */
  reconcile?(
    resource: Resource,
    context: ReconcileContext,
  ): Promise<ReconcileResult<object> | undefined>;
}

/** Runs another module's planner after the kind's own. */
export const withPlanner = (own: Planner, added: AddedPlanner): Planner => ({
  endAccess: own.endAccess?.bind(own),
  async reconcile(resource, context) {
    const result = await own.reconcile?.(resource, context);
    const status = { ...resource.status, ...result?.status };
    await added.reconcile?.({ ...resource, status }, context);
    return result;
  },
  finalize: async (resource, context) =>
    (await own.finalize?.(resource, context)) ?? added.finalize?.(resource, context),
});
