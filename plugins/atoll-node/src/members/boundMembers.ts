import { ReconcileContext } from '../reconcile/ReconcileContext';

/**
 * The members with each group's subgroups, since a cluster knows nothing of their nesting. A name
 * that was typed with capitals keeps them, and any other is spelt as the catalog has it.
 */
export function boundMembers<Member extends { ref: string }>(
  members: Member[],
  context: Pick<ReconcileContext, 'withSubgroups'>,
): Member[] {
  return members.flatMap(member => {
    const plain = member.ref.toLowerCase();
    const [listed = plain, ...below] = context.withSubgroups(plain);
    return [member.ref === plain ? listed : member.ref, ...below].map(ref => ({ ...member, ref }));
  });
}
