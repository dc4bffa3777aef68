import {
  BudgetRequest,
  InvalidResourceError,
  Project,
  projectKind,
  refuse,
  ResourceInput,
} from '@atoll/backstage-plugin-atoll-common';
import { requireResource, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { admitProject } from '../projects/admitProject';
import { amountOf } from '../quota/budget';
import { grantedSpec } from './grantedSpec';

/** Refuses what could not be approved now, and gives the project as it would be. */
export async function admitBudgetRequest(
  { metadata: { project: name = '' }, spec }: ResourceInput<BudgetRequest['spec']>,
  resources: ResourceReader,
): Promise<Project['spec']> {
  const project = await resources.get(projectKind, { name });
  if (project && spec.owner)
    refuse(
      'metadata.project',
      `there is a project "${name}" already. Its admins ask for it without an owner`,
    );
  if (!project && !spec.owner)
    refuse('metadata.project', `there is no project "${name}". To ask for it, name its owner`);
  if (project) await requireResource(resources, projectKind, { name }, 'metadata.project');

  const capOf = (cluster: string, key: string) =>
    project?.spec.clusters.find(each => each.name === cluster)?.quota?.[key];
  // Otherwise approving an older request could take back what a later one has given.
  for (const [index, { name: cluster, quota = {} }] of spec.clusters.entries()) {
    for (const [key, asked] of Object.entries(quota)) {
      if (amountOf(asked) < amountOf(capOf(cluster, key)))
        refuse(
          `spec.clusters[${index}].quota["${key}"]`,
          `${asked} ${key} is less than the ${capOf(cluster, key)} that the project has on ${cluster}. A platform admin lowers a budget by editing it`,
        );
    }
  }

  const granted = grantedSpec(spec, project?.spec);
  await admitProject({ metadata: { name }, spec: granted }, resources).catch((error: unknown) => {
    if (!(error instanceof InvalidResourceError)) throw error;
    // A cluster has another place in the request than in the project.
    const inRequest = (position: string) =>
      String(spec.clusters.findIndex(each => each.name === granted.clusters[+position]?.name));
    throw new InvalidResourceError(
      ...error.problems.map(({ field, message }) => ({
        field: field
          .replace(/\d+/, inRequest)
          .replace('namespaceDefault', 'quota')
          .replace(/\[-1.*/, ''),
        message: message.replace(
          /Give it one, or set namespaceDefault$/,
          'The project has no cap on that now, so you need not ask',
        ),
      })),
    );
  });
  return granted;
}
