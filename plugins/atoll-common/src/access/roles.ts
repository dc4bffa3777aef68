import { Caller } from '../api/types';
import { ProjectRole } from '../kinds/Project';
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
