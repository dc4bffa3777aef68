import { KubeObject } from '@atoll/kube';

/** On a namespace: a project's name, from a cluster's admin, or its UID, from Atoll's release of it. */
export const IMPORTABLE_ANNOTATION = 'atoll.dev/importable-by';

export const isReleasedBy = (
  project: { metadata: { uid: string } },
  namespace?: Pick<KubeObject, 'metadata'>,
) => namespace?.metadata.annotations?.[IMPORTABLE_ANNOTATION] === project.metadata.uid;
