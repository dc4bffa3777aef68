import {
  describeResource,
  refuse,
  ResourceInput,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from './ResourceAccess';

/** For admission: one catalog entity, Atoll's own or the adopter's, stands for one resource. */
export async function refuseSharedEntity<Spec extends { entityRef?: string }, Status>(
  resources: ResourceReader,
  kind: ResourceKind<Spec, Status>,
  input: ResourceInput<Spec>,
  entityKind: string,
): Promise<void> {
  const refOf = ({ metadata, spec }: ResourceInput<Spec>) =>
    spec.entityRef ?? `${entityKind}:default/${metadata.name}`;
  const other = (await resources.list(kind)).find(
    each => each.metadata.name !== input.metadata.name && refOf(each) === refOf(input),
  );
  if (other) {
    refuse(
      'spec.entityRef',
      `${refOf(input)} stands for ${describeResource(kind.kind, other.metadata)}`,
    );
  }
}
