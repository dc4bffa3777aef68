import {
  Cluster,
  Member,
  outageOf,
  parseQuantity,
  ServicePort,
} from '@atoll/backstage-plugin-atoll-common';

export const formatPorts = (ports: ServicePort[]) =>
  ports.map(({ port, protocol }) => `${port}/${protocol}`).join(', ');

export const formatPairs = (pairs: Record<string, string> = {}, separator = ' ') =>
  Object.entries(pairs)
    .map(pair => pair.join(separator))
    .join(', ');

/** `group:default/team-shop` reads "team-shop". */
export const shortRef = (ref: string) => ref.replace(/^(user|group):(default\/)?/, '');

export const formatMembers = (members: Member[] = []) =>
  members.map(({ ref, role }) => `${shortRef(ref)} as ${role}`);

export function formatMemory(quantity?: string): string | undefined {
  const amount = parseQuantity(quantity ?? '');
  if (amount === undefined) return quantity;
  return `${(Number(amount / 10n ** 9n) / 2 ** 30).toLocaleString('en', { maximumFractionDigits: 1 })} GiB`;
}

export function formatNodes(cluster: Cluster): string | undefined {
  const { nodes } = cluster.status;
  if (!nodes) return undefined;
  const count = nodes.total ? `${nodes.ready} of ${nodes.total} ready` : 'None';
  return outageOf(cluster) ? `${count} when last seen` : count;
}
