import { z } from 'zod';
import { clusterNames, dnsLabel, text, userOrGroupRef } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

export const clusterSetKind = defineKind({
  kind: 'ClusterSet',
  plural: 'clustersets',
  scope: 'hub',
  // The broker's namespace is named `atoll-broker-<name>`.
  name: dnsLabel(50),
  spec: z.strictObject({
    clusters: clusterNames,
    exports: z.enum(['approval', 'open']).default('approval'),
    network: z.enum(['flat', 'exports-only'], {
      error: 'must be flat or exports-only. It has no default, since it decides what is exposed',
    }),
    cable: z.enum(['wireguard', 'vxlan', 'none']).default('wireguard'),
    globalnet: z.boolean().default(false),
    /** Who decides its export requests. Default: the platform admins. */
    approvers: z
      .array(userOrGroupRef)
      .min(1, 'must not be empty. Leave it out for the platform admins')
      .max(100)
      .optional(),
    owner: userOrGroupRef.optional(),
    description: text(1000).optional(),
  }),
  status: z.object({
    brokerNamespace: z.string(),
    /** The UID of that namespace, once the hub had written all its records there. */
    brokerEpoch: z.string(),
    /** When the members' broker tokens were last replaced. */
    tokensIssuedAt: z.string(),
    members: z.array(z.object({ name: z.string(), ready: z.boolean(), message: z.string() })),
  }),
});

export type ClusterSet = ResourceOf<typeof clusterSetKind>;

export function setOfCluster(sets: ClusterSet[], cluster: string): ClusterSet | undefined {
  return sets.find(set => set.spec.clusters.includes(cluster));
}
