import { pageOf, RolloutCluster } from '@atoll/backstage-plugin-atoll-common';
import pick from 'lodash/pick';
import sortBy from 'lodash/sortBy';
import { Note, Panel } from '../layout/boxes';
import { Status, Tone } from '../layout/Status';
import { PagedTable } from '../tables/PagedTable';
import { ResourceLink } from './ResourceLink';

const TONES: Record<string, Tone> = {
  Waiting: 'quiet',
  Changing: 'busy',
  Failed: 'bad',
  Done: 'good',
  Ready: 'good',
};

const stateOf = ({ ready, phase }: RolloutCluster) =>
  (phase === 'Done' && !ready ? undefined : phase) ?? (ready ? 'Ready' : 'Not ready');

/** How far something that spans clusters is on each. */
export const RolloutPanel = ({
  title,
  clusters = [],
}: {
  title: string;
  clusters?: RolloutCluster[];
}) => (
  <Panel title={title}>
    <PagedTable<RolloutCluster>
      what={title.toLowerCase()}
      queryKey={['states', clusters]}
      read={async query =>
        pageOf(
          sortBy(clusters, 'wave'),
          each => ({ ...pick(each, 'name', 'wave', 'version'), state: stateOf(each) }),
          query,
        )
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
        clusters.some(each => each.wave) && {
          label: 'Wave',
          sort: 'wave',
          width: 0.6,
          cell: each => each.wave,
        },
        clusters.some(each => each.version) && {
          label: 'Runs',
          sort: 'version',
          isMinor: true,
          cell: each => each.version,
        },
        {
          label: 'State',
          sort: 'state',
          width: 2,
          cell: each => (
            <>
              <Status tone={TONES[stateOf(each)] ?? 'warning'}>{stateOf(each)}</Status>
              <Note>{!each.ready && each.message}</Note>
            </>
          ),
        },
      ]}
      empty="There is none."
    />
  </Panel>
);
