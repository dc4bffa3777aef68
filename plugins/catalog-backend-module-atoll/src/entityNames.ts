import { createHash } from 'node:crypto';

const MAX_LENGTH = 63;
const HASH_LENGTH = 10;

/**
 * No DNS label contains a "." or a "_". So joined names differ whenever their parts do, and a name
 * that was cut never equals one that was not.
 */
function joined(...parts: string[]): string {
  const name = parts.join('.');
  if (name.length <= MAX_LENGTH) return name;
  const hash = createHash('sha256').update(name).digest('hex').slice(0, HASH_LENGTH);
  return `${name.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash}`;
}

/** Clusters and projects keep their own names. */
export const entityNames = {
  clusterSet: (name: string) => joined('set', name),
  namespace: (project: string, name: string) => joined('ns', project, name),
  service: (set: string, namespace: string, name: string) => joined('svc', set, namespace, name),
};
