import {
  clusterKind,
  Project,
  projectKind,
  projectNamespaceKind,
  refuse,
  ResourceInput,
} from '@atoll/backstage-plugin-atoll-common';
import {
  refuseSharedEntity,
  requireResource,
  ResourceReader,
} from '@atoll/backstage-plugin-atoll-node';
import { overruns, shortfalls } from '../quota/budget';

export async function admitProject(
  { metadata, spec }: ResourceInput<Project['spec']>,
  resources: ResourceReader,
): Promise<void> {
  await refuseSharedEntity(resources, projectKind, { metadata, spec }, 'system');
  const namespaces = await resources.list(projectNamespaceKind, { project: metadata.name });

  for (const [index, cluster] of spec.clusters.entries()) {
    const field = `spec.clusters[${index}]`;
    const { name } = cluster;
    const found = await requireResource(resources, clusterKind, { name }, `${field}.name`);
    if (found.spec.role === 'global' && !found.status.capabilities?.includes('projects')) {
      refuse(
        `${field}.name`,
        `${name} is the global cluster, which takes team workloads only when atoll.deploymentMode is single-cluster`,
      );
    }
    for (const { key, message } of overruns(cluster, cluster.namespaceDefault ?? {}, [])) {
      if (cluster.namespaceDefault?.[key]) refuse(`${field}.namespaceDefault["${key}"]`, message);
    }
    for (const { key, message } of shortfalls(cluster, namespaces)) {
      refuse(`${field}.quota["${key}"]`, message);
    }
  }

  if (namespaces.length > (spec.policy?.maxNamespaces ?? Infinity)) {
    refuse('spec.policy.maxNamespaces', `the project has ${namespaces.length} already`);
  }
  for (const namespace of namespaces) {
    for (const { name } of namespace.spec.clusters) {
      if (spec.clusters.some(cluster => cluster.name === name)) continue;
      refuse('spec.clusters', `namespace "${namespace.metadata.name}" is still on ${name}`);
    }
  }
}
