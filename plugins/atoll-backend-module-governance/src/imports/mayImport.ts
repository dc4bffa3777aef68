import { Caller, Project } from '@atoll/backstage-plugin-atoll-common';
import { KubeObject } from '@atoll/kube';

/** On a namespace: a project's name, from a cluster's admin, or its UID, from Atoll's release of it. */
export const IMPORTABLE_ANNOTATION = 'atoll.dev/importable-by';

export const isReleasedBy = (
  project: { metadata: { uid: string } },
  namespace?: Pick<KubeObject, 'metadata'>,
) => namespace?.metadata.annotations?.[IMPORTABLE_ANNOTATION] === project.metadata.uid;

/** An import hands over a namespace's Secrets, so a project's admins may only take what is offered. */
export function mayImport(
  caller: Caller,
  project: Project | undefined,
  { metadata }: KubeObject,
): boolean {
  const offeredTo = metadata.annotations?.[IMPORTABLE_ANNOTATION];
  return (
    caller.platformRole === 'admin' ||
    (!!project && [project.metadata.name, project.metadata.uid].some(id => id === offeredTo))
  );
}
