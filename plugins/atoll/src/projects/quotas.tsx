import { Project, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';
import { formatPairs } from '../resources/formatting';

export function Budget({ project: { spec, status } }: { project: Project }) {
  return spec.clusters.map(({ name, quota = {} }) => {
    const allocated = status.clusters?.find(cluster => cluster.name === name)?.allocated;
    const parts = Object.entries(quota).map(
      ([key, cap]) => `${key} ${allocated?.[key] ?? 0} of ${cap}`,
    );
    return <div key={name}>{`${name}: ${parts.join(', ') || 'no limit'}`}</div>;
  });
}

export function NamespaceQuota({ namespace }: { namespace: ProjectNamespace }) {
  return namespace.status.clusters?.map(({ name, quota }) => (
    <div key={name}>{`${name}: ${formatPairs(quota) || 'no limit'}`}</div>
  ));
}
