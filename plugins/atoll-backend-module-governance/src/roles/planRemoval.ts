import { Member, PROJECT_ROLES } from '@atoll/backstage-plugin-atoll-common';
import { ownerOf, RoleBinding, Subject, subjectKey } from '@atoll/kube';

/** The members who have lost their highest role, as they were written. */
export function demotedMembers(before: Member[], after: Member[]) {
  const rankIn = (members: Member[]) => {
    const byRef = Map.groupBy(members, member => member.ref.toLowerCase());
    return (ref: string) =>
      Math.min(
        ...(byRef.get(ref.toLowerCase()) ?? []).map(each => PROJECT_ROLES.indexOf(each.role)),
      );
  };
  const [was, is] = [rankIn(before), rankIn(after)];
  const refs = new Set(before.map(member => member.ref));
  return [...refs].filter(ref => is(ref) > was(ref));
}

export interface Removal {
  /** Whoever has lost a role. */
  demoted: Subject[];
  /** Atoll's bindings, as they should be now. */
  wanted: RoleBinding[];
}

/** Whom to take out of a binding. An admin can bind anyone, so only those who still are one stay in others' bindings. */
export function subjectsToRemove(live: RoleBinding, { demoted, wanted }: Removal): Subject[] {
  const allowing = wanted.filter(({ metadata: { name } }) =>
    ownerOf(live) && live.metadata.name.startsWith('atoll:')
      ? name === live.metadata.name
      : name.startsWith('atoll:admin:'),
  );
  const keyOf = (subject: Subject) => subjectKey(subject, live.metadata.namespace);
  const allowed = new Set(allowing.flatMap(each => each.subjects ?? []).map(keyOf));
  const suspects = new Set(demoted.map(keyOf));
  return (live.subjects ?? []).filter(
    each => suspects.has(keyOf(each)) && !allowed.has(keyOf(each)),
  );
}
