import { ConfigMap } from '@atoll/kube';
import * as z from 'zod';

/**
 * The ConfigMap in which a cluster's active gateway tells the route agents and discovery what it
 * knows. So workers hold no broker credentials, and news of a dead tunnel needs no broker.
 */
export const LOCAL_STATE = 'atoll-network';

const cidrs = z.array(z.cidrv4());
const schema = z.object({
  localPods: cidrs,
  localServices: cidrs,
  /** Other machines than pods have addresses in `localPods`. */
  sharesSubnet: z.boolean().optional(),
  remote: cidrs,
  /** Addresses inside `remote` that are reached outside the tunnels. */
  outside: z.array(z.ipv4()).optional(),
  /** Remote gateways that answer. Each node probes them, to prove its way through the mesh. */
  beacons: z.array(z.object({ node: z.string(), address: z.ipv4() })).optional(),
  globalCidrs: z.array(z.object({ local: z.cidrv4(), global: z.cidrv4() })).optional(),
  network: z.enum(['flat', 'exports-only']),
  /** The rules for calls are published, and the nodes are to enforce them. */
  guardsCalls: z.boolean().optional(),
  gateways: z.array(z.object({ node: z.string(), address: z.ipv4(), term: z.int() })),
  /** The members that no tunnel reaches. */
  unreachable: z.array(z.string()),
});

export type LocalState = z.infer<typeof schema>;

export function toLocalStateConfigMap(namespace: string, state: LocalState): ConfigMap {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name: LOCAL_STATE },
    data: { 'state.json': JSON.stringify(state, undefined, 2) },
  };
}

export function parseLocalState(configMap: ConfigMap | undefined): LocalState | undefined {
  try {
    return schema.parse(JSON.parse(configMap?.data?.['state.json'] ?? ''));
  } catch {
    return undefined;
  }
}
