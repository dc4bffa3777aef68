import { percentOf, Project, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';
import { Note, Stack } from '../layout/boxes';
import { Meter } from '../layout/Meter';
import { formatPairs } from '../resources/formatting';

type ClusterBudget = NonNullable<Project['status']['clusters']>[number];
type Placement = NonNullable<ProjectNamespace['status']['clusters']>[number];

export function quotaLeft({ status }: Project, cluster: string): string {
  const left = formatPairs(status.clusters?.find(each => each.name === cluster)?.left);
  return left ? `${left} left` : 'no limit';
}

const metersOf = ({ budget, allocated, used }: ClusterBudget) =>
  Object.entries(budget).map(([label, cap]) => ({
    label,
    text: `${used[label] ?? 0} used, ${allocated[label] ?? 0} allocated of ${cap}`,
    used: percentOf(used[label], cap),
    reserved: percentOf(allocated[label], cap),
  }));

export function BudgetMeters({ cluster }: { cluster: ClusterBudget }) {
  const meters = metersOf(cluster);
  return meters.length ? (
    <Stack>
      {meters.map(meter => (
        <Meter key={meter.label} {...meter} />
      ))}
    </Stack>
  ) : (
    <Note>No limit</Note>
  );
}

export function FullestBudget({ project: { status } }: { project: Project }) {
  const [fullest] = (status.clusters ?? [])
    .flatMap(cluster =>
      metersOf(cluster).map(meter => ({ ...meter, label: `${meter.label} on ${cluster.name}` })),
    )
    .sort((a, b) => b.reserved - a.reserved);
  return fullest ? <Meter {...fullest} /> : <Note>No limit</Note>;
}

export function QuotaMeters({
  placement: { quota, used = {}, importOnly },
}: {
  placement: Placement;
}) {
  if (importOnly) return <Note>It only receives exports there, and runs no pods.</Note>;
  if (!Object.keys(quota).length) return <Note>No limit</Note>;
  return (
    <Stack>
      {Object.entries(quota).map(([key, cap]) => (
        <Meter
          key={key}
          label={key}
          text={`${used[key] ?? 0} of ${cap} used`}
          used={percentOf(used[key], cap)}
        />
      ))}
    </Stack>
  );
}
