import {
  Caller,
  ProjectNamespace,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '../resources/ResourceAccess';

const byMember = ({ spec }: ProjectNamespace) =>
  spec.members?.map(({ ref }) => ref.toLowerCase()) ?? [];

/** The namespaces on a cluster in which the caller has a role, through their project or by themselves. */
export async function namespacesOf(
  caller: Caller,
  cluster: string,
  resources: ResourceReader,
): Promise<ProjectNamespace[]> {
  const lists = await Promise.all([
    resources.list(projectNamespaceKind, { indexBy: byMember, keys: caller.refs }),
    ...caller.projects
      .filter(({ clusters }) => clusters.includes(cluster))
      .map(({ name: project }) => resources.list(projectNamespaceKind, { project })),
  ]);
  return [...new Set(lists.flat())].filter(({ spec }) =>
    spec.clusters.some(({ name }) => name === cluster),
  );
}
