import { Caller, Project } from '@atoll/backstage-plugin-atoll-common';
import { IMPORTABLE_ANNOTATION } from '@atoll/backstage-plugin-atoll-node';
import { KubeObject } from '@atoll/kube';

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
