import {
  Caller,
  clusterKind,
  PROJECT_ROLES,
  projectKind,
  roleInNamespace,
  spelledMembersOf,
} from '@atoll/backstage-plugin-atoll-common';
import { boundMembers, namespacesOf } from '@atoll/backstage-plugin-atoll-node';
import { NotAllowedError } from '@backstage/errors';
import { Policy } from '../../access/Access';
import { GroupTree } from '../../access/GroupTree';
import { Store } from '../../store/Store';
import { identityOn } from './identityOn';

export type Standing = Awaited<ReturnType<typeof readStanding>>;

/** Who the caller is on a cluster, and their roles there. It throws if they have none. */
export async function readStanding(
  { store, groups }: { store: Store; groups: Pick<GroupTree, 'withSubgroups'> },
  caller: Caller,
  name: string,
  policy: Policy,
) {
  const cluster = await store.get(clusterKind, { name });
  const enforced = (await namespacesOf(caller, name, store)).filter(
    ({ metadata, spec }) => spec.mode !== 'observe' && !metadata.deletionTimestamp,
  );
  const namespaces = policy.allowsAll ? enforced : enforced.filter(each => !policy(each));
  const isPlatformAdmin = caller.platformRole === 'admin' && !policy();
  if (!cluster || !(namespaces.length || isPlatformAdmin)) {
    throw new NotAllowedError(
      `${caller.ref} has no role in a namespace on a cluster "${name}". A project's admin can add you`,
    );
  }

  const members = namespaces.flatMap(({ spec }) => spec.members ?? []);
  for (const project of new Set(namespaces.map(({ metadata }) => metadata.project ?? ''))) {
    const found = await store.get(projectKind, { name: project });
    if (found) members.push(...spelledMembersOf(found));
  }
  const own = members.filter(({ ref }) => caller.refs.includes(ref.toLowerCase()));
  const ranks = namespaces.map(each => {
    const rank = PROJECT_ROLES.findIndex(role => role === roleInNamespace(caller, each));
    return [each.metadata.name, rank] as const;
  });
  return {
    isPlatformAdmin,
    identity: identityOn(cluster, caller, boundMembers(own, groups)),
    /** By namespace. The highest role has the lowest number. */
    ranks: new Map(ranks),
    /** The namespaces that the portal's permission policy keeps from them. */
    withheld: policy.allowsAll ? [] : enforced.filter(policy).map(each => each.metadata.name),
  };
}
