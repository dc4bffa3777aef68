import { Cluster, outageOf, pageOf } from '@atoll/backstage-plugin-atoll-common';
import { Note, Panel } from '../layout/boxes';
import { Status } from '../layout/Status';
import { When } from '../layout/When';
import { STATE_FACET } from '../resources/ResourceTable';
import { PagedTable } from '../tables/PagedTable';
import { Connection, connectionsOf, describeTunnel, tunnelOf } from './tunnels';
import { useTunnelFigures } from './useTunnelFigures';

const megabytes = (bytes: number) =>
  `${(bytes / 1e6).toLocaleString('en', { maximumFractionDigits: 1 })} MB`;

export function TunnelsPanel({ cluster }: { cluster: Cluster }) {
  const { figures, problem } = useTunnelFigures([cluster]).get(cluster.metadata.name) ?? {};
  const connections = connectionsOf(cluster, figures);
  if (!connections.length) return null;
  const isStale = Boolean(outageOf(cluster) ?? problem);
  const stateOf = (each: Connection) => {
    const tunnel = tunnelOf(each);
    return <Status tone={isStale ? 'quiet' : tunnel.tone}>{describeTunnel(tunnel)}</Status>;
  };
  return (
    <Panel title="Tunnels">
      <Note>{isStale && `${problem ? `${problem}. ` : ''}This is what it last reported.`}</Note>
      <PagedTable<Connection>
        what="tunnels"
        queryKey={['tunnels', connections]}
        read={async query =>
          pageOf(connections, ({ cluster: name, state }) => ({ name, state }), query)
        }
        keyOf={each => each.cluster}
        pageSize={10}
        facets={[STATE_FACET]}
        columns={[
          {
            label: 'To',
            sort: 'name',
            cell: each => (
              <>
                {each.cluster}
                <Note>{each.gateway}</Note>
              </>
            ),
          },
          { label: 'State', sort: 'state', width: 1.4, cell: stateOf },
          {
            label: 'Loss',
            width: 0.6,
            cell: ({ lossPercent }) => lossPercent !== undefined && `${lossPercent}%`,
          },
          {
            label: 'Sent and received',
            isMinor: true,
            cell: ({ sentBytes, receivedBytes = 0 }) =>
              sentBytes !== undefined && `${megabytes(sentBytes)}, ${megabytes(receivedBytes)}`,
          },
          {
            label: 'Last handshake',
            isMinor: true,
            cell: ({ lastHandshake }) => lastHandshake && <When time={lastHandshake} />,
          },
        ]}
        empty="It has no tunnels."
      />
    </Panel>
  );
}
