import { AdoptableCluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
import { usePage, useView } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { ResourceLink } from '../resources/ResourceLink';

const idOf = ({ namespace, name }: AdoptableCluster) => `${namespace}/${name}`;

export function AdoptDialog({ onClose }: DialogProps) {
  const globals = usePage(clusterKind, { filter: ['role=global'] }).data?.items;
  const { data, error } = useView<{ items: AdoptableCluster[] }>(
    clusterKind,
    globals?.[0]?.metadata,
    'adoptable',
  );
  const free = data?.items.filter(each => !each.problem) ?? [];
  const problems = [
    globals?.length === 0 && 'Cluster API runs on the global cluster. Import that first.',
    error?.message,
    data?.items.length === 0 && 'Cluster API has no cluster that Atoll does not manage.',
    ...(data?.items.map(each => each.problem) ?? []),
  ].flatMap(each => each || []);
  const alerts = problems.map(problem => (
    <Alert key={problem} status="warning" icon title={problem} mt="2" />
  ));
  return (
    <FormDialog
      isDisabled={!free.length}
      title="Adopt a cluster"
      initial={{ chosen: '' }}
      fields={() => [
        free.length > 0 && {
          path: 'chosen',
          label: 'Cluster',
          isRequired: true,
          options: free.map(idOf),
        },
      ]}
      submitLabel="Adopt"
      submit={({ chosen }, hub) => {
        const { name, provision } = free.find(each => idOf(each) === chosen) ?? {};
        return hub.create(clusterKind, {
          metadata: { name },
          spec: { role: 'workload', provision },
        });
      }}
      showResult={({ resource }) => (
        <div>
          Atoll is taking over{' '}
          <ResourceLink kind={clusterKind.kind} name={resource.metadata.name} />.
        </div>
      )}
      onClose={onClose}
    >
      Atoll takes over a cluster of Cluster API as it is, and replaces no machine. From then on you
      scale, upgrade and delete it here.
      {alerts}
    </FormDialog>
  );
}
