import { PolicyObject, refuse } from '@atoll/backstage-plugin-atoll-common';
import { isSame } from '@atoll/kube';
import { pick } from 'lodash';

/** What a cluster lets nobody change on an object that it has. */
function fixedPart(object: PolicyObject, isImmutable: boolean) {
  return {
    type: object.kind === 'Secret' ? (object.type ?? 'Opaque') : undefined,
    roleRef:
      object.kind === 'RoleBinding' ? pick(object.roleRef as object, 'kind', 'name') : undefined,
    content: isImmutable
      ? pick(object, 'immutable', 'data', 'stringData', 'binaryData')
      : undefined,
  };
}

/** Such a change would fail in every namespace of the project. */
export function refuseFixedFields(before: PolicyObject[] = [], after: PolicyObject[] = []): void {
  for (const [index, object] of after.entries()) {
    const { kind, metadata } = object;
    const was = before.find(each => each.kind === kind && each.metadata.name === metadata.name);
    if (!was) continue;
    const isImmutable = was.immutable === true;
    const now = new Map(Object.entries(fixedPart(object, isImmutable)));
    const [changed] =
      Object.entries(fixedPart(was, isImmutable)).find(
        ([part, value]) => !isSame(value, now.get(part)),
      ) ?? [];
    if (changed)
      refuse(
        `spec.policy.objects[${index}]`,
        `the ${changed} of the ${kind} ${metadata.name} cannot change in Kubernetes. Give it a new name, or take it out, save, and add it again`,
      );
  }
}
