import { BudgetRequest, Project, withNamespaceDefault } from '@atoll/backstage-plugin-atoll-common';

/** What an approval makes of a project. Without one, it is the project that is asked for. */
export function grantedSpec(
  asked: BudgetRequest['spec'],
  project?: Project['spec'],
): Project['spec'] {
  const base = project ?? { owner: asked.owner ?? '', members: [], clusters: [] };
  const wanted = new Map(asked.clusters.map(({ name, quota }) => [name, quota]));
  const changed = base.clusters.map(cluster => {
    const quota = wanted.get(cluster.name);
    return quota ? { ...cluster, quota: { ...cluster.quota, ...quota } } : cluster;
  });
  const added = asked.clusters
    .filter(({ name }) => !base.clusters.some(each => each.name === name))
    .map(({ name, quota }) => ({ name, ...withNamespaceDefault(quota) }));
  return { ...base, clusters: [...changed, ...added] };
}
