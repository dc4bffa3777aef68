import {
  describeResource,
  refuse,
  ResourceInput,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from './ResourceAccess';

const byEntityRef = ({ spec }: { spec: { entityRef?: string } }) =>
  spec.entityRef ? [spec.entityRef] : [];

/** For admission: one catalog entity, Atoll's own or the adopter's, stands for one resource. */
export async function refuseSharedEntity<Spec extends { entityRef?: string }, Status>(
  resources: ResourceReader,
  kind: ResourceKind<Spec, Status>,
  input: ResourceInput<Spec>,
  entityKind: string,
): Promise<void> {
  const { name } = input.metadata;
  const ownRef = `${entityKind}:default/`;
  const ref = input.spec.entityRef ?? ownRef + name;
  const named = ref.startsWith(ownRef)
    ? await resources.list(kind, { name: ref.slice(ownRef.length) })
    : [];
  const other = [
    ...(await resources.list(kind, { indexBy: byEntityRef, keys: [ref] })),
    ...named.filter(each => !each.spec.entityRef),
  ].find(each => each.metadata.name !== name);
  if (other) {
    refuse('spec.entityRef', `${ref} stands for ${describeResource(kind.kind, other.metadata)}`);
  }
}
