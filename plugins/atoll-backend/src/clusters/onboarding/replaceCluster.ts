import {
  Cluster,
  refuse,
  UnconfirmedError,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import { OrderStore } from '../../orders/OrderStore';
import { DeliveryRow } from '../../store/rows';
import { StoreTransaction } from '../../store/StoreTransaction';
import { retireCluster, RetirementParts } from '../former/retireCluster';

export interface ReplacementParts extends RetirementParts {
  orders: OrderStore;
}

export function confirmReplacement(name: string, { dryRun, confirm }: WriteOptions): string {
  const warning = `The new cluster takes the place of ${name}. It gets that one's namespaces, empty, with its members, charts and cluster set, and Atoll ends its access to the old one`;
  if (!dryRun && confirm !== name) throw new UnconfirmedError([{ name, warning }]);
  return warning;
}

/** Forgets all that was true only of the old cluster, and returns it as one that has yet to join. */
export async function vacateName(
  parts: ReplacementParts,
  transaction: StoreTransaction,
  cluster: Cluster,
): Promise<Cluster> {
  const { name } = cluster.metadata;
  if (cluster.spec.role === 'workload')
    refuse('replace', `${name} is a workload cluster, which its engine keeps`);
  await retireCluster(parts, transaction, cluster);
  await transaction.db<DeliveryRow>('deliveries').where({ cluster: name }).delete();
  await parts.orders.replan(name, transaction.db);
  return { ...cluster, status: { conditions: cluster.status.conditions } };
}
