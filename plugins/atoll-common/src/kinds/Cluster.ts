import { z } from 'zod';
import { dnsLabel, text, userOrGroupRef } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

const cidrs = z.array(z.cidrv4({ error: 'must be an IPv4 range, such as 10.42.0.0/16' })).max(256);

const network = z.strictObject({ podCidrs: cidrs.optional(), serviceCidrs: cidrs.optional() });

export const clusterKind = defineKind({
  kind: 'Cluster',
  plural: 'clusters',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    role: z.enum(['global', 'workload', 'third-party']),
    owner: userOrGroupRef.optional(),
    description: text(1000).optional(),
    /** Overrides the detected ranges. */
    network: network.optional(),
    provision: z
      .strictObject({
        class: dnsLabel(),
        version: z.string(),
        workers: z.array(z.strictObject({ name: dnsLabel(), replicas: z.int().min(0) })).optional(),
      })
      .optional(),
  }),
  status: z.object({
    connection: z.object({ mode: z.enum(['imported']), server: z.string() }),
    /** The UID of `kube-system`, by which one cluster under two addresses is recognised. */
    identity: z.string(),
    version: z.string(),
    nodes: z.object({ total: z.int(), ready: z.int() }),
    network,
    /** False for the global cluster, unless `atoll.deploymentMode` is `single-cluster`. */
    takesProjects: z.boolean(),
    mesh: z.object({
      clusterSet: z.string(),
      activeGateway: z.string().optional(),
      /** The members that the active gateway has a live tunnel to. */
      connectedTo: z.array(z.string()),
    }),
  }),
});

export type Cluster = ResourceOf<typeof clusterKind>;

/** A cluster's address ranges: those in its spec, else the detected ones. */
export function networkOf({ spec, status }: Cluster) {
  return {
    podCidrs: spec.network?.podCidrs ?? status.network?.podCidrs ?? [],
    serviceCidrs: spec.network?.serviceCidrs ?? status.network?.serviceCidrs ?? [],
  };
}
