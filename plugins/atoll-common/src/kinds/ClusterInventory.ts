import { z } from 'zod';
import { dnsLabel } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { selector } from '../resources/selector';

/** Publishes clusters as ClusterProfiles of the Cluster Inventory API, for other tools to read. */
export const clusterInventoryKind = defineKind({
  kind: 'ClusterInventory',
  plural: 'clusterinventories',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    /** The cluster that holds the profiles. */
    cluster: dnsLabel(),
    /** The namespace that holds them. Atoll makes it if it is missing. */
    namespace: dnsLabel(),
    /** Which clusters to publish. Default: all. */
    selector: selector.optional(),
    /** With this, each profile gives its cluster's address and authority under this name. It never holds a credential. */
    accessProvider: dnsLabel().optional(),
  }),
  status: z.object({ profiles: z.int() }),
  summarize: ({ spec, status }) => ({
    cluster: spec.cluster,
    namespace: spec.namespace,
    profiles: status.profiles,
  }),
});

export type ClusterInventory = ResourceOf<typeof clusterInventoryKind>;
