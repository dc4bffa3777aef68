import {
  membersOf,
  Project,
  projectNamespaceKind,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { Dependent, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { partition } from 'lodash';

const refsOf = (project: Pick<Project, 'spec'>) =>
  new Set(membersOf(project).map(each => each.ref));

/**
 * Ends the roles in single namespaces of those who leave a project.
 * @param batch What is saved with the project. A namespace in it keeps whom it names.
 */
export async function rolesOfLeavers(
  before: Project,
  after: Pick<Project, 'spec'>,
  resources: ResourceReader,
  batch: readonly Resource[] = [],
): Promise<Dependent[]> {
  const leaving = refsOf(before).difference(refsOf(after));
  const namespaces = await resources.list(projectNamespaceKind, {
    project: before.metadata.name,
    where: ({ metadata }) => !batch.some(each => each.metadata.uid === metadata.uid),
  });
  return namespaces.flatMap(({ metadata, spec }): Dependent[] => {
    const [gone, members] = partition(spec.members, ({ ref }) => leaving.has(ref.toLowerCase()));
    const roles = gone.map(({ ref, role }) => `${ref} as ${role}`).join(', ');
    if (!roles) return [];
    return [
      {
        effect: `The namespace ${metadata.name} also loses ${roles}, unless you save it with that member again`,
        isRoutine: true,
        detach: writer => writer.amend(projectNamespaceKind, metadata, { ...spec, members }),
      },
    ];
  });
}
