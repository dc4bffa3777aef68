import {
  clusterKind,
  FieldProblem,
  InvalidResourceError,
  Project,
  projectKind,
  ProjectNamespace,
  projectNamespaceKind,
  Quota,
  refuse,
  ResourceInput,
} from '@atoll/backstage-plugin-atoll-common';
import {
  requireResource,
  ResourceReader,
  setsWith,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { effectiveQuota, overruns } from '../quota/budget';
import { GovernanceConfig } from '../readGovernanceConfig';
import { findNameClash, isSystemNamespace } from './nameOwnership';

type Input = ResourceInput<ProjectNamespace['spec']>;

/** The rules that need only the namespace and its project. */
function checkPolicy(
  { metadata: { name }, spec }: Input,
  project: Project,
  isNew: boolean,
  config: GovernanceConfig,
): void {
  const prefix = project.metadata.name;
  const created = spec.clusters.findIndex(placement => !placement.import);
  // An imported namespace has its name already.
  if (
    config.requireProjectPrefix &&
    isNew &&
    spec.clusters.every(each => !each.import) &&
    name !== prefix &&
    !name.startsWith(`${prefix}-`)
  ) {
    refuse('metadata.name', `must be "${prefix}", or begin with "${prefix}-"`);
  }
  if (spec.mode === 'observe' && created >= 0) {
    refuse(`spec.clusters[${created}].import`, 'must be true in observe mode, which makes nothing');
  }
  for (const side of ['labels', 'annotations'] as const) {
    for (const [key, value] of Object.entries(project.spec.policy?.[side] ?? {})) {
      if ((spec[side]?.[key] ?? value) !== value)
        refuse(`spec.${side}["${key}"]`, `is "${value}" by the project's policy`);
    }
  }
}

export async function admitProjectNamespace(
  { input, previous }: Write<ProjectNamespace['spec'], unknown>,
  resources: ResourceReader,
  config: GovernanceConfig,
): Promise<void> {
  const { name, project: projectName = '' } = input.metadata;
  if (!previous && isSystemNamespace(name, config))
    refuse('metadata.name', `"${name}" is reserved for the system`);
  const project = await requireResource(
    resources,
    projectKind,
    { name: projectName },
    'metadata.project',
  );
  checkPolicy(input, project, !previous, config);

  const siblings = await resources.list(projectNamespaceKind, {
    project: projectName,
    where: ({ metadata }) => metadata.name !== name,
  });
  const cap = project.spec.policy?.maxNamespaces ?? Infinity;
  if (!previous && siblings.length >= cap) {
    refuse(
      'metadata.project',
      `project "${projectName}" may have ${cap} namespaces, and has ${siblings.length}`,
    );
  }
  const existing = await Promise.all(
    input.spec.clusters.map(each => resources.get(clusterKind, { name: each.name })),
  );
  const problems = input.spec.clusters.flatMap((placement, index): FieldProblem[] => {
    const needs = (quota: Quota = {}) => ({ project: projectName, cluster: placement.name, quota });
    const field = `spec.clusters[${index}]`;
    const cluster = project.spec.clusters.find(each => each.name === placement.name);
    if (!cluster) {
      const usable = project.spec.clusters.map(each => each.name).join(', ') || 'none';
      const message = `project "${projectName}" is not on ${placement.name}. Its clusters are: ${usable}`;
      // Nobody can grant a budget on a misspelt cluster.
      return [
        { field: `${field}.name`, message, needs: existing[index] && needs(placement.quota) },
      ];
    }
    return overruns(cluster, effectiveQuota(input, cluster) ?? {}, siblings).map(
      ({ key, message, cap }) => ({
        field: `${field}.quota["${key}"]`,
        message,
        needs: cap ? needs({ [key]: cap }) : undefined,
      }),
    );
  });
  if (problems.length) throw new InvalidResourceError(...problems);

  const sets = await setsWith(
    resources,
    input.spec.clusters.map(each => each.name),
  );
  const namesakes = await resources.list(projectNamespaceKind, {
    name,
    where: ({ metadata }) => metadata.project !== projectName,
  });
  const clash = findNameClash(
    [...namesakes, input],
    sets.map(set => ({ name: set.metadata.name, clusters: set.spec.clusters })),
  );
  if (clash) {
    refuse('metadata.name', `project "${clash.first.project}" owns "${name}" in ${clash.scope}`);
  }
}
