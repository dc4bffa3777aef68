import { randomUUID } from 'node:crypto';
import { API_VERSION, Resource, ResourceInput } from '@atoll/backstage-plugin-atoll-common';
import { isSame } from '@atoll/kube';

const unlessEmpty = (map?: Record<string, string>) =>
  map && Object.keys(map).length ? map : undefined;

export interface Writer {
  actor: string;
  managedBy?: string;
  /** Without one, it keeps the source that it has. */
  source?: string;
}

/** What a write makes of a resource. The store then sets `resourceVersion`. */
export function nextResource<Spec, Status>(
  kind: string,
  { metadata, spec }: ResourceInput<Spec>,
  previous: Resource<Spec, Status> | undefined,
  { actor, managedBy, source }: Writer,
): Resource<Spec, Status> {
  const marks = {
    labels: unlessEmpty(metadata.labels),
    annotations: unlessEmpty(metadata.annotations),
    ...(source && { source }),
  };
  if (previous) {
    const edit = !isSame(spec, previous.spec) && {
      generation: previous.metadata.generation + 1,
      updatedBy: actor,
    };
    return { ...previous, metadata: { ...previous.metadata, ...marks, ...edit }, spec };
  }

  const now = new Date().toISOString();
  const status: Resource['status'] = {
    conditions: [
      {
        type: 'Ready',
        status: 'Unknown',
        reason: 'Pending',
        message: 'Atoll has not looked at it yet',
        lastTransitionTime: now,
      },
    ],
  };
  return {
    apiVersion: API_VERSION,
    kind,
    metadata: {
      name: metadata.name,
      project: metadata.project,
      ...marks,
      uid: randomUUID(),
      generation: 1,
      resourceVersion: '',
      creationTimestamp: now,
      createdBy: actor,
      updatedBy: actor,
      managedBy,
    },
    spec,
    status,
  };
}
