import { RecordPort, ServiceSpec } from './records';

export interface MergedService {
  type: ServiceSpec['type'];
  ports: RecordPort[];
  /** The exporting clusters, oldest export first. */
  clusters: string[];
  /** Multi-Cluster Services conflict reasons, such as `PortConflict`. */
  conflicts: string[];
}

export const isSamePort = (a: RecordPort, b: RecordPort) =>
  a.name === b.name && a.protocol === b.protocol && a.port === b.port;

/** A Service may have an unnamed port only if it has no other. */
const clashes = (a: RecordPort, b: RecordPort) =>
  !a.name || !b.name || a.name === b.name || (a.protocol === b.protocol && a.port === b.port);

/** Joins the clusters' exports of one name. The oldest wins; the cluster's name breaks a tie. */
export function mergeExports(exports: ServiceSpec[]): MergedService | undefined {
  const age = ({ exportedAt, cluster }: ServiceSpec) => `${exportedAt} ${cluster}`;
  const ordered = exports.toSorted((a, b) => (age(a) < age(b) ? -1 : 1));
  const [oldest] = ordered;
  if (!oldest) return undefined;

  const ports: RecordPort[] = [];
  for (const { name, protocol, port, appProtocol } of ordered.flatMap(each => each.ports)) {
    const candidate = { name, protocol, port, appProtocol };
    if (!ports.some(taken => clashes(taken, candidate))) ports.push(candidate);
  }

  const hasAllPorts = (each: ServiceSpec) =>
    each.ports.length === ports.length &&
    each.ports.every(port => ports.some(merged => isSamePort(merged, port)));
  return {
    type: oldest.type,
    ports,
    clusters: ordered.map(each => each.cluster),
    conflicts: [
      ...(ordered.every(hasAllPorts) ? [] : ['PortConflict']),
      ...(ordered.every(each => each.type === oldest.type) ? [] : ['TypeConflict']),
    ],
  };
}
