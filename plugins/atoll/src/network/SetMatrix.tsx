import { Cluster, clusterKind, ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { Switch, TablePagination } from '@backstage/ui';
import { usePage } from '../api/queries';
import { Note, Notice, Spread } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { Status } from '../layout/Status';
import tones from '../layout/tones.module.css';
import { ResourceLink } from '../resources/ResourceLink';
import { TableControls } from '../tables/TableControls';
import { pagerOf, useUrlState } from '../tables/useUrlState';
import styles from './network.module.css';
import { describeTunnel, reportsOf, tunnelOf } from './tunnels';
import { useTunnelFigures } from './useTunnelFigures';

const SIZE = 25;

function MatrixRow({ cluster, peers }: { cluster: Cluster; peers: string[] }) {
  const { name } = cluster.metadata;
  const reports = reportsOf(cluster, useTunnelFigures([cluster]).get(name));
  return (
    <tr>
      <th scope="row">
        <ResourceLink kind="Cluster" name={name} />
      </th>
      {peers.map(peer => {
        if (peer === name) return <td key={peer} />;
        const tunnel = tunnelOf(reports.get(peer));
        const { tone, roundTripMs } = tunnel;
        const label = `${name} to ${peer}: ${describeTunnel(tunnel)}`;
        return (
          <td key={peer} className={tones[tone]} title={label} aria-label={label}>
            {roundTripMs === undefined ? (
              <Status tone={tone}>{null}</Status>
            ) : (
              roundTripMs.toFixed(roundTripMs < 10 ? 1 : 0)
            )}
          </td>
        );
      })}
    </tr>
  );
}

/** Each row is what one member reports of its tunnels. */
export function SetMatrix({ set: { metadata, spec } }: { set: ClusterSet }) {
  const url = useUrlState(`matrix-${metadata.name}`);
  const isBrokenOnly = Boolean(url.get('down'));
  const query = usePage(clusterKind, {
    filter: [`set=${metadata.name}`, ...(isBrokenOnly ? ['tunnelsDown>0'] : [])],
    search: url.get('q'),
    offset: url.page() * SIZE,
    limit: SIZE,
  });
  const first = url.page('columns') * SIZE;
  const peers = spec.clusters.toSorted().slice(first, first + SIZE);
  const pager = (what: string, total: number, key?: string) =>
    (total > SIZE || url.page(key) > 0) && (
      <div role="group" aria-label={what}>
        <TablePagination
          {...pagerOf(url, SIZE, total, key)}
          getLabel={({ offset = 0 }) =>
            `${what} ${offset + 1} to ${Math.min(offset + SIZE, total)} of ${total}`
          }
        />
      </div>
    );
  return (
    <>
      <Spread>
        <TableControls what="members" url={url} facets={[]} />
        <Switch
          label="Only members with a tunnel down"
          isSelected={isBrokenOnly}
          onChange={isOn => url.set({ down: Number(isOn), page: undefined })}
        />
      </Spread>
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            {total ? (
              <div
                className={styles.scroller}
                tabIndex={0}
                role="group"
                aria-label={`The tunnels of ${metadata.name}`}
              >
                <table className={styles.matrix}>
                  <thead>
                    <tr>
                      <th scope="col">
                        <Note>From \ to</Note>
                      </th>
                      {peers.map(name => (
                        <th key={name} scope="col">
                          <span>{name}</span>
                        </th>
                      ))}
                    </tr>
                  </thead>
                  <tbody>
                    {items.map(cluster => (
                      <MatrixRow key={cluster.metadata.name} cluster={cluster} peers={peers} />
                    ))}
                  </tbody>
                </table>
              </div>
            ) : (
              <Notice>No members match.</Notice>
            )}
            <Spread>
              <Note>A number is the round trip in milliseconds.</Note>
              {pager('Rows', total)}
              {pager('Columns', spec.clusters.length, 'columns')}
            </Spread>
          </>
        )}
      </Loaded>
    </>
  );
}
