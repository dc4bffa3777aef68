import {
  Cluster,
  clusterKind,
  NodeSummary,
  outageOf,
  Page,
} from '@atoll/backstage-plugin-atoll-common';
import { useHub } from '../api/queries';
import { Note, Notice, Panel } from '../layout/boxes';
import { Status } from '../layout/Status';
import { formatMemory } from '../resources/formatting';
import { inWords } from '../resources/ReadyState';
import { STATE_FACET } from '../resources/ResourceTable';
import { PagedTable } from '../tables/PagedTable';

const TONES = { Ready: 'good', Cordoned: 'warning', NotReady: 'bad' } as const;

export function NodesPanel({ cluster }: { cluster: Cluster }) {
  const hub = useHub();
  const { metadata, status } = cluster;
  if (outageOf(cluster))
    return (
      <Panel title="Nodes">
        <Notice>They cannot be read, because the hub does not reach the cluster.</Notice>
      </Panel>
    );
  return (
    <Panel title="Nodes">
      <PagedTable<NodeSummary>
        what="nodes"
        queryKey={['nodes', metadata.uid, status.nodes]}
        read={query => hub.view<Page<NodeSummary>>(clusterKind, metadata, 'nodes', query)}
        pollMs={10_000}
        pageSize={10}
        keyOf={node => node.name}
        facets={[STATE_FACET, { column: 'roles', label: 'role' }]}
        columns={[
          {
            label: 'Name',
            sort: 'name',
            width: 2,
            cell: ({ name, roles }) => (
              <>
                {name}
                <Note>{roles.join(', ')}</Note>
              </>
            ),
          },
          { label: 'Version', sort: 'version', cell: node => node.version },
          { label: 'Address', sort: 'address', isMinor: true, cell: node => node.address },
          {
            label: 'Capacity',
            isMinor: true,
            cell: ({ cpu, memory }) => cpu && `${cpu} CPU, ${formatMemory(memory)}`,
          },
          {
            label: 'State',
            sort: 'state',
            cell: ({ state }) => <Status tone={TONES[state]}>{inWords(state)}</Status>,
          },
        ]}
        empty="It has no nodes."
      />
    </Panel>
  );
}
