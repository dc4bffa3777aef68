import { Cluster, clusterKind, ClusterSet, outageOf } from '@atoll/backstage-plugin-atoll-common';
import { VisuallyHidden } from '@backstage/ui';
import { usePage } from '../api/queries';
import { Note } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { Status, Tone } from '../layout/Status';
import tones from '../layout/tones.module.css';
import { inWords } from '../resources/ReadyState';
import { ResourceLink } from '../resources/ResourceLink';
import styles from './network.module.css';
import { describeTunnel, formatLatency, reportsOf, Tunnel, tunnelOf } from './tunnels';
import { useTunnelFigures } from './useTunnelFigures';

/** Past this, the edges' labels would cover each other. */
export const MAX_IN_GRAPH = 4;

const ROUTED: Tunnel = { tone: 'quiet', state: 'No tunnel' };

/** On an ellipse, in percent. */
function placeOf(index: number, count: number) {
  const angle = Math.PI + (2 * Math.PI * index) / count;
  return count === 1
    ? { x: 50, y: 50 }
    : { x: 50 + 35 * Math.cos(angle), y: 50 + 44 * Math.sin(angle) };
}

const at = ({ x, y }: { x: number; y: number }) => ({ left: `${x}%`, top: `${y}%` });

function healthOf(
  { status }: ClusterSet,
  name: string,
  cluster?: Cluster,
): { tone: Tone; problem?: string } {
  const outage = cluster && outageOf(cluster);
  if (outage) return { tone: 'bad', problem: inWords(outage.reason) };
  return status.members?.find(member => member.name === name)?.ready
    ? { tone: 'good' }
    : { tone: 'warning', problem: 'Not ready' };
}

function Graph({ set, clusters }: { set: ClusterSet; clusters: Cluster[] }) {
  const { length } = set.spec.clusters;
  const figures = useTunnelFigures(clusters);
  const nodes = set.spec.clusters.map((name, index) => {
    const cluster = clusters.find(each => each.metadata.name === name);
    return {
      name,
      cluster,
      reports: reportsOf(cluster, figures.get(name)),
      ...healthOf(set, name, cluster),
      ...placeOf(index, length),
    };
  });
  const edges = nodes.flatMap((a, first) =>
    nodes.slice(first + 1).map((b, gap) => {
      // Opposite nodes' edges all cross in the middle.
      const along = length > 2 && gap + 1 === length / 2 ? 0.36 + 0.28 * (first % 2) : 0.5;
      const tunnel =
        set.spec.cable === 'none' ? ROUTED : tunnelOf(a.reports.get(b.name), b.reports.get(a.name));
      return {
        name: `${a.name} to ${b.name}`,
        a,
        b,
        tunnel,
        x: a.x + (b.x - a.x) * along,
        y: a.y + (b.y - a.y) * along,
      };
    }),
  );
  return (
    <div
      role="group"
      aria-label={`The network of ${set.metadata.name}`}
      className={styles.graph}
      style={{ height: length < 3 ? 130 : 200 + 50 * length, marginBlock: length < 3 ? 0 : 24 }}
    >
      <svg aria-hidden>
        {edges.map(({ name, a, b, tunnel: { tone } }) => (
          <line
            key={name}
            className={tones[tone]}
            strokeDasharray={tone === 'good' ? undefined : '6 6'}
            x1={`${a.x}%`}
            y1={`${a.y}%`}
            x2={`${b.x}%`}
            y2={`${b.y}%`}
          />
        ))}
      </svg>
      {nodes.map(({ name, cluster, tone, problem, ...place }) => (
        <div
          key={name}
          role="group"
          aria-label={name}
          className={`${styles.node} ${tones[tone]}`}
          style={at(place)}
        >
          {cluster ? <ResourceLink kind="Cluster" name={name} /> : name}
          <Note>
            {cluster?.status.mesh?.activeGateway && (
              <>
                <VisuallyHidden>Active gateway</VisuallyHidden>
                {cluster.status.mesh.activeGateway}
              </>
            )}
          </Note>
          {problem && <Status tone={tone}>{problem}</Status>}
        </div>
      ))}
      {edges.map(({ name, tunnel, ...place }) => (
        <div
          key={name}
          role="img"
          aria-label={`${name}: ${describeTunnel(tunnel)}`}
          className={styles.edge}
          style={at(place)}
        >
          <Status tone={tunnel.tone}>
            {length > 3 && tunnel.roundTripMs !== undefined
              ? formatLatency(tunnel.roundTripMs)
              : describeTunnel(tunnel)}
          </Status>
        </div>
      ))}
    </div>
  );
}

export function SetGraph({ set }: { set: ClusterSet }) {
  const query = usePage(clusterKind, { filter: [`set=${set.metadata.name}`] });
  return <Loaded query={query}>{({ items }) => <Graph set={set} clusters={items} />}</Loaded>;
}
