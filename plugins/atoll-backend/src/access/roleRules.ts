import {
  Caller,
  describeResource,
  membersOf,
  Project,
  PROJECT_ROLES,
  projectOf,
  Resource,
  ResourceInput,
  roleIn,
} from '@atoll/backstage-plugin-atoll-common';
import { KindRegistration, Write } from '@atoll/backstage-plugin-atoll-node';
import { isSame, PAUSED_UNTIL_ANNOTATION } from '@atoll/kube';

export const pauseOf = (resource?: ResourceInput) =>
  resource?.metadata.annotations?.[PAUSED_UNTIL_ANNOTATION];

export interface PlatformRoles {
  admins: string[];
  auditors: string[];
}

const indexes = new WeakMap<readonly Project[], Map<string, { position: number }[]>>();

/** The store gives out the same list until a project changes, so its index keeps. */
function projectsOf(refs: ReadonlySet<string>, projects: readonly Project[]): Project[] {
  const byMember =
    indexes.get(projects) ??
    Map.groupBy(
      projects.flatMap((project, position) =>
        membersOf(project).map(({ ref }) => ({ ref, position })),
      ),
      member => member.ref,
    );
  indexes.set(projects, byMember);
  const positions = [...refs].flatMap(ref => byMember.get(ref) ?? []).map(each => each.position);
  return [...new Set(positions)]
    .sort((a, b) => a - b)
    .flatMap(position => projects[position] ?? []);
}

/** `refs` are the caller's own reference and those of their groups, in lower case. */
export function toCaller(
  ref: string,
  refs: ReadonlySet<string>,
  { admins, auditors }: PlatformRoles,
  projects: readonly Project[],
): Caller {
  const isAmong = (list: string[]) => list.some(each => refs.has(each));
  return {
    ref,
    refs: [...refs],
    platformRole: isAmong(admins) ? 'admin' : isAmong(auditors) ? 'auditor' : undefined,
    projects: projectsOf(refs, projects).flatMap(project => {
      const memberships = membersOf(project).filter(member => refs.has(member.ref));
      const role = PROJECT_ROLES.find(each => memberships.some(member => member.role === each));
      const clusters = project.spec.clusters.map(cluster => cluster.name);
      return role ? [{ name: project.metadata.name, role, clusters }] : [];
    }),
  };
}

export function mayRead(caller: Caller, registration: KindRegistration, resource: Resource) {
  return Boolean(
    caller.platformRole ??
    roleIn(caller, projectOf(registration.kind, resource)) ??
    registration.alsoReadableBy?.(caller, resource),
  );
}

/** Says why the caller may not make this write, or nothing if they may. */
export function forbidWrite(
  caller: Caller,
  registration: KindRegistration,
  write: Partial<Write<unknown, unknown>>,
): string | undefined {
  const { kind } = registration.kind;
  const { input, previous } = write;
  const isAdmin = caller.platformRole === 'admin';

  // An admin may still label or pause what Atoll manages.
  if (isAdmin && input && previous && isSame(input.spec, previous.spec)) return undefined;
  if (registration.writtenByAtoll) {
    return `Only Atoll writes a resource of kind ${kind}. ${registration.writtenByAtoll}`;
  }
  if (isAdmin) {
    if (previous && registration.kind.isDraft?.(previous)) return undefined;
    return (
      previous?.metadata.managedBy &&
      `Atoll manages ${describeResource(kind, previous.metadata)} for ${previous.metadata.managedBy}. Change that instead`
    );
  }
  // A pause also stops a quota from being lowered, and a removed member from losing access.
  if (input && pauseOf(input) !== pauseOf(previous))
    return 'Only platform admins may pause a resource, or end a pause';
  if (registration.forbidWrite) return registration.forbidWrite(caller, write);
  return `Only platform admins may change a resource of kind ${kind}`;
}
