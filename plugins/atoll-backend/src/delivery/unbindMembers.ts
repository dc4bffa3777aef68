import {
  builtinTypes,
  describeObject,
  KubeClient,
  KubeObject,
  ownerOf,
  RoleBinding,
  Subject,
  subjectKey,
} from '@atoll/kube';

/** A cluster keeps its times in whole seconds. */
const secondOf = (time = '') => Math.floor(Date.parse(time) / 1000);

const lastWriteOf = ({ metadata: { creationTimestamp, managedFields = [] } }: KubeObject) =>
  Math.max(
    ...[creationTimestamp, ...managedFields.flatMap(each => each.time ?? [])].map(each =>
      secondOf(each),
    ),
  );

/**
 * Takes those whom Atoll binds in a namespace out of others' bindings there, which they may have
 * made themselves. It runs before Atoll's bindings go, since only those say who the members are.
 * What was bound before an import stays, and so do the workloads' own ServiceAccounts.
 */
export async function unbindMembers(
  client: KubeClient,
  { namespace, owner, since }: { namespace: string; owner?: string; since?: string },
  note: (detail: string) => Promise<void>,
): Promise<void> {
  const { items } = await client.list(builtinTypes.roleBinding, { namespace });
  const own = items.filter(each => ownerOf(each) === owner);
  const start = Math.min(
    ...[since ?? [], own.map(each => each.metadata.creationTimestamp)].flat().map(secondOf),
  );
  const members = new Set(
    own
      .flatMap(each => each.subjects ?? [])
      .filter(each => each.namespace !== namespace)
      .map(each => subjectKey(each)),
  );
  const isMember = (subject: Subject) => members.has(subjectKey(subject, namespace));

  const suspects = items.filter(each => !own.includes(each) && each.subjects?.some(isMember));
  for (const { metadata } of suspects) {
    const binding: RoleBinding | undefined = await client.get(builtinTypes.roleBinding, metadata);
    const gone = binding?.subjects?.filter(isMember);
    if (!binding || !gone?.length || lastWriteOf(binding) < start) continue;
    const { resourceVersion } = binding.metadata;
    const subjects = binding.subjects?.filter(each => !isMember(each));
    await client.mergePatch(binding, { metadata: { resourceVersion }, subjects });
    const names = gone.map(each => `${each.kind} ${each.name}`);
    await note(`Took ${names.join(', ')} out of ${describeObject(binding)}`);
  }
}
