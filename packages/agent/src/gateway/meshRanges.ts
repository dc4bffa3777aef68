import { ConfigMap } from '@atoll/kube';
import { z } from 'zod';

/**
 * What a cluster's gateways tell its route agents, so that workers hold no broker credentials.
 * The holder of the Lease is the active gateway, and it writes the ConfigMap.
 */
export const GATEWAY_LEASE = 'atoll-gateway';
export const RANGES_CONFIG_MAP = 'atoll-ranges';

const cidrList = z
  .string()
  .transform(text => text.split(' ').filter(Boolean))
  .pipe(z.array(z.cidrv4()));
const schema = z.object({
  localPods: cidrList,
  localServices: cidrList.default([]),
  remote: cidrList,
});

export type MeshRanges = z.infer<typeof schema>;

export function toRangesConfigMap(namespace: string, ranges: MeshRanges): ConfigMap {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name: RANGES_CONFIG_MAP },
    data: Object.fromEntries(Object.entries(ranges).map(([key, list]) => [key, list.join(' ')])),
  };
}

export function parseRanges(configMap: ConfigMap | undefined): MeshRanges | undefined {
  return schema.safeParse(configMap?.data).data;
}
