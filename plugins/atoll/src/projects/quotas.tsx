import { Project, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';
import { formatPairs } from '../resources/formatting';

export function quotaLeft({ status }: Project, cluster: string): string {
  const left = formatPairs(status.clusters?.find(each => each.name === cluster)?.left);
  return left ? `${left} left` : 'no limit';
}

const lines = (cluster: string, parts: string[]) =>
  (parts.length ? parts : ['no limit']).map(part => (
    <div key={`${cluster} ${part}`}>{`${cluster}: ${part}`}</div>
  ));

export function Budget({ project: { status } }: { project: Project }) {
  return status.clusters?.flatMap(({ name, budget, allocated, used }) =>
    lines(
      name,
      Object.entries(budget).map(
        ([key, cap]) => `${key} ${allocated[key] ?? 0} of ${cap} allocated, ${used[key] ?? 0} used`,
      ),
    ),
  );
}

export function NamespaceQuota({ namespace }: { namespace: ProjectNamespace }) {
  return namespace.status.clusters?.flatMap(({ name, quota, used, importOnly }) =>
    lines(
      name,
      importOnly
        ? ['only receives exports']
        : Object.entries(quota).map(([key, cap]) =>
            used?.[key] ? `${key} ${used[key]} of ${cap} used` : `${key} ${cap}`,
          ),
    ),
  );
}
