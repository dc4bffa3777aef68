import { pageOf } from '@atoll/backstage-plugin-atoll-common';
import { Note, Panel } from '../layout/boxes';
import { Status } from '../layout/Status';
import { PagedTable } from '../tables/PagedTable';
import { ResourceLink } from './ResourceLink';

interface ClusterState {
  name: string;
  ready: boolean;
  message: string;
}

const stateOf = ({ ready }: ClusterState) => (ready ? 'Ready' : 'Not ready');

/** How far something that spans clusters is on each. */
export const RolloutPanel = ({
  title,
  clusters = [],
}: {
  title: string;
  clusters?: ClusterState[];
}) => (
  <Panel title={title}>
    <PagedTable<ClusterState>
      what={title.toLowerCase()}
      queryKey={['states', clusters]}
      read={async query =>
        pageOf(clusters, each => ({ name: each.name, state: stateOf(each) }), query)
      }
      keyOf={({ name }) => name}
      pageSize={10}
      facets={[{ column: 'state', label: 'state' }]}
      columns={[
        {
          label: 'Cluster',
          sort: 'name',
          cell: ({ name }) => <ResourceLink kind="Cluster" name={name} />,
        },
        {
          label: 'State',
          sort: 'state',
          width: 2,
          cell: each => (
            <>
              <Status tone={each.ready ? 'good' : 'warning'}>{stateOf(each)}</Status>
              <Note>{!each.ready && each.message}</Note>
            </>
          ),
        },
      ]}
      empty="There is none."
    />
  </Panel>
);
