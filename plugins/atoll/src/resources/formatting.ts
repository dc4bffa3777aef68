import { Cluster, readyCondition, ServicePort } from '@atoll/backstage-plugin-atoll-common';

export const formatPorts = (ports: ServicePort[]) =>
  ports.map(({ port, protocol }) => `${port}/${protocol}`).join(', ');

export const formatPairs = (pairs: Record<string, string> = {}, separator = ' ') =>
  Object.entries(pairs)
    .map(pair => pair.join(separator))
    .join(', ');

export function formatNodes(cluster: Cluster): string | undefined {
  const { nodes } = cluster.status;
  if (!nodes) return undefined;
  const count = nodes.total ? `${nodes.ready} of ${nodes.total} ready` : 'None';
  const health = readyCondition(cluster);
  return health?.status === 'False'
    ? `${count} before ${new Date(health.lastTransitionTime).toLocaleString()}`
    : count;
}
