import { parseResourceKey } from '@atoll/backstage-plugin-atoll-node';

/** One part of one resource's work on one cluster. */
export interface OrderKey {
  owner: string;
  cluster: string;
  task: string;
  /** Tells apart a resource's orders of one task. */
  part: string;
}

export const orderId = ({ cluster, task, owner, part }: OrderKey) =>
  `${cluster} ${task} ${owner} ${part}`;

export const clusterOfOrder = (id: string) => id.slice(0, id.indexOf(' '));

/** A project's resources are planned together, and a cluster where its worker is. */
export function groupOf(owner: string): string {
  const { project, name } = parseResourceKey(owner);
  return project ?? name;
}

export interface StoredReport {
  output?: unknown;
  error?: string;
}

export interface StoredOrder extends OrderKey {
  /** Missing from a blank order, which only says that its owner may have objects on the cluster. */
  version?: string;
  orderedAt: number;
  report?: StoredReport;
  isAnswered: boolean;
}

/** A worker leaves a blank order alone, and deletes one that is dropped. */
export type OrderChange = OrderKey & ({ json: string } | { becomes: 'blank' | 'dropped' });
