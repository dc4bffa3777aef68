import { RecordPort } from './fields';
import { ServiceSpec } from './records';

export const isSamePort = (a: RecordPort, b: RecordPort) =>
  a.name === b.name && a.protocol === b.protocol && a.port === b.port;

/** A Service may have an unnamed port only if it has no other. */
const clashes = (a: RecordPort, b: RecordPort) =>
  !a.name || !b.name || a.name === b.name || (a.protocol === b.protocol && a.port === b.port);

const describe = ({ name, port, protocol }: RecordPort) =>
  `${port}/${protocol}${name ? ` (${name})` : ''}`;

/** The union of the ports of exports that are ordered by age, and how the exports differ. */
export function mergePorts(ordered: ServiceSpec[]) {
  const won: { port: RecordPort; cluster: string }[] = [];
  const differences: string[] = [];
  for (const { cluster, ports } of ordered) {
    for (const { targetPort: _own, ...port } of ports) {
      const rival = won.find(each => clashes(each.port, port));
      if (!rival) {
        won.push({ port, cluster });
      } else if (!isSamePort(rival.port, port)) {
        differences.push(
          `Port ${describe(port)} of ${cluster} is left out, since it clashes with the older ${describe(rival.port)} of ${rival.cluster}.`,
        );
      } else if (rival.port.appProtocol !== port.appProtocol) {
        differences.push(
          `${rival.cluster} and ${cluster} give port ${describe(port)} different application protocols. That of ${rival.cluster} applies.`,
        );
      }
    }
  }
  for (const { port } of won) {
    const serving = ordered.filter(each => each.ports.some(own => isSamePort(own, port)));
    if (serving.length === ordered.length) continue;
    const names = serving.map(each => each.cluster).join(', ');
    differences.push(`Port ${describe(port)} reaches only ${names}.`);
  }
  return { ports: won.map(each => each.port), differences };
}
