import { Caller } from '../api/types';
import { PROJECT_ROLES, ProjectRole } from '../kinds/Project';
import { ProjectNamespace } from '../kinds/ProjectNamespace';
import { Resource } from '../resources/Resource';

/** A list asks for each of its rows, and a caller may be in hundreds of projects. */
const indexes = new WeakMap<Caller['projects'], Map<string | undefined, ProjectRole>>();

export function roleIn(caller: Caller, project: string | undefined): ProjectRole | undefined {
  const { projects } = caller;
  let roles = indexes.get(projects);
  if (!roles)
    indexes.set(projects, (roles = new Map(projects.map(each => [each.name, each.role]))));
  return roles.get(project);
}

/** The higher of what the project and the namespace itself give. */
export function roleInNamespace(
  caller: Caller,
  { metadata, spec }: Pick<ProjectNamespace, 'metadata' | 'spec'>,
): ProjectRole | undefined {
  const given = roleIn(caller, metadata.project);
  if (!spec.members) return given;
  const own = spec.members.filter(({ ref }) => caller.refs.includes(ref.toLowerCase()));
  return PROJECT_ROLES.find(role => role === given || own.some(each => each.role === role));
}

/** A platform admin administers every project. */
export function administers(caller: Caller, project: string | undefined): boolean {
  return caller.platformRole === 'admin' || roleIn(caller, project) === 'admin';
}

/** Whether one of the caller's projects is on this cluster. */
export function usesCluster(caller: Caller, cluster: string): boolean {
  return caller.projects.some(({ clusters }) => clusters.includes(cluster));
}

/** Whether the caller wrote the request, or its present spec. Nobody approves their own. */
export function isAuthorOf(caller: Caller, { metadata }: Resource): boolean {
  return metadata.createdBy === caller.ref || metadata.updatedBy === caller.ref;
}

/** Without a list, the platform admins decide. */
export function isApprover(caller: Caller, approvers: string[] | undefined): boolean {
  return approvers
    ? approvers.some(ref => caller.refs.includes(ref))
    : caller.platformRole === 'admin';
}
