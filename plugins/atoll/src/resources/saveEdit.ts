import {
  AtollClient,
  Resource,
  ResourceKind,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import isEqual from 'lodash/isEqual';

type Metadata = Resource['metadata'];

const editedPart = ({ uid, generation, labels, annotations }: Metadata) => [
  uid,
  generation,
  labels,
  annotations,
];

/** Conflicts only with an edit since `opened`. Atoll's own writes, such as a new token, change the version too. */
export async function saveEdit<Spec, Status>(
  hub: AtollClient,
  kind: ResourceKind<Spec, Status>,
  opened: Metadata,
  { metadata = opened, spec }: { metadata?: Partial<Metadata>; spec: unknown },
  options?: WriteOptions,
) {
  const now = (await hub.get(kind, opened)).metadata;
  const { resourceVersion } = isEqual(editedPart(opened), editedPart(now)) ? now : opened;
  return hub.apply(kind, { metadata: { ...metadata, resourceVersion }, spec }, options);
}
