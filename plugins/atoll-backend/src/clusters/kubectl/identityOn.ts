import { Caller, Cluster, Member } from '@atoll/backstage-plugin-atoll-common';
import { subjectsOf } from '@atoll/backstage-plugin-atoll-node';
import { NotAllowedError } from '@backstage/errors';

export interface Identity {
  user: string;
  groups: string[];
}

/**
 * What a cluster calls the caller, with those of their groups that Atoll has bound there.
 * @param bound The members that it has bound, with their subgroups.
 */
export function identityOn(
  { metadata, spec: { signIn } }: Pick<Cluster, 'metadata' | 'spec'>,
  caller: Pick<Caller, 'ref' | 'refs'>,
  bound: Pick<Member, 'ref'>[],
): Identity {
  function nameOf(ref: string, template = '{ref}'): string[] {
    // Such a name would be shared with whoever has it in the catalog's default namespace.
    const isShared = !/\{(ref|namespace)\}/.test(template) && !/^\w+:default\//i.test(ref);
    const names = subjectsOf(ref, signIn).map(each => each.name);
    return isShared ? [] : names.filter(name => !/^\s*system:/i.test(name));
  }

  if (!caller.ref.startsWith('user:'))
    throw new NotAllowedError(`${caller.ref} is no person, and so has no name on a cluster`);
  const own = bound.map(each => each.ref).filter(ref => caller.refs.includes(ref.toLowerCase()));
  const spelled = own.find(ref => ref.toLowerCase() === caller.ref) ?? caller.ref;
  const [user] = nameOf(spelled, signIn?.userName);
  if (!user) {
    throw new NotAllowedError(
      `On ${metadata.name}, signIn.userName gives ${caller.ref} a name that is the system's or could be someone else's. A platform admin can change it`,
    );
  }
  const groups = own.filter(ref => ref.startsWith('group:'));
  return { user, groups: [...new Set(groups.flatMap(ref => nameOf(ref, signIn?.groupName)))] };
}
