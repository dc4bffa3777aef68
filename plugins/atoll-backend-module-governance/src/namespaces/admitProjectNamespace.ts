import {
  clusterSetKind,
  InvalidResourceError,
  projectKind,
  ProjectNamespace,
  projectNamespaceKind,
  refuse,
  ResourceInput,
} from '@atoll/backstage-plugin-atoll-common';
import { requireResource, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { effectiveQuota, overruns } from '../quota/budget';
import { findNameClash, isSystemNamespace } from './nameOwnership';

export async function admitProjectNamespace(
  input: ResourceInput<ProjectNamespace['spec']>,
  resources: ResourceReader,
): Promise<void> {
  const { name, project: projectName = '' } = input.metadata;
  if (isSystemNamespace(name)) refuse('metadata.name', `"${name}" is reserved for the system`);
  const project = await requireResource(
    resources,
    projectKind,
    { name: projectName },
    'metadata.project',
  );

  const all = await resources.list(projectNamespaceKind);
  const siblings = all.filter(
    ({ metadata }) => metadata.project === projectName && metadata.name !== name,
  );
  const problems = input.spec.clusters.flatMap((placement, index) => {
    const field = `spec.clusters[${index}]`;
    const cluster = project.spec.clusters.find(each => each.name === placement.name);
    if (!cluster) {
      const usable = project.spec.clusters.map(each => each.name).join(', ') || 'none';
      const message = `project "${projectName}" is not on ${placement.name}. Its clusters are: ${usable}`;
      return { field: `${field}.name`, message };
    }
    return overruns(cluster, effectiveQuota(input, cluster) ?? {}, siblings).map(
      ({ key, message }) => ({ field: `${field}.quota["${key}"]`, message }),
    );
  });
  if (problems.length) throw new InvalidResourceError(...problems);

  const sets = await resources.list(clusterSetKind);
  const clash = findNameClash(
    [
      ...all.filter(({ metadata }) => metadata.name === name && metadata.project !== projectName),
      input,
    ],
    sets.map(set => ({ name: set.metadata.name, clusters: set.spec.clusters })),
  );
  if (clash) {
    refuse('metadata.name', `project "${clash.first.project}" owns "${name}" in ${clash.scope}`);
  }
}
