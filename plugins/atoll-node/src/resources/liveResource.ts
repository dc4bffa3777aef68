import { API_VERSION, Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { Readiness } from '../reconcile/Readiness';

/** A resource of a kind that is not stored, as `readAll` gives it. */
export function liveResource<Spec, Status>(
  { kind }: ResourceKind<Spec, Status>,
  { name, uid = name }: { name: string; uid?: string },
  spec: Spec,
  { ready, reason, message }: Readiness,
): Resource<Spec, Status> {
  const now = new Date().toISOString();
  const status: Resource['status'] = {
    observedGeneration: 1,
    conditions: [
      { type: 'Ready', status: ready ? 'True' : 'False', reason, message, lastTransitionTime: now },
    ],
  };
  const authorship = { creationTimestamp: now, createdBy: 'atoll', updatedBy: 'atoll' };
  const metadata = { name, uid, generation: 1, resourceVersion: '0', ...authorship };
  return { apiVersion: API_VERSION, kind, metadata, spec, status };
}
