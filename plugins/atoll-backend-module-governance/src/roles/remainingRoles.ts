import { membersOf, Project, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

/** Names the roles in single namespaces that those who leave a project still have. */
export async function remainingRoles(
  before: Project,
  after: Pick<Project, 'spec'>,
  resources: ResourceReader,
): Promise<string[]> {
  const refsOf = (project: Pick<Project, 'spec'>) =>
    new Set(membersOf(project).map(each => each.ref));
  const leaving = refsOf(before).difference(refsOf(after));
  const namespaces = await resources.list(projectNamespaceKind, { project: before.metadata.name });
  return namespaces.flatMap(({ metadata, spec: { members = [] } }) =>
    members
      .filter(({ ref }) => leaving.has(ref.toLowerCase()))
      .map(
        ({ ref, role }) => `${ref} is still ${role} in ${metadata.name}, which names them itself`,
      ),
  );
}
