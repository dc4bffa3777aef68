import { z } from 'zod';
import { dnsLabel, dottedName } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

/** A cluster that left the hub while it did not answer. It is listed until Atoll's account there has ended. */
export const formerClusterKind = defineKind({
  kind: 'FormerCluster',
  plural: 'formerclusters',
  scope: 'hub',
  name: dottedName,
  spec: z.strictObject({
    cluster: dnsLabel(),
    /** It was released, so the teams' bindings stay. */
    keepsBindings: z.boolean(),
  }),
  status: z.object({ server: z.string() }),
  summarize: ({ spec, status }) => ({ cluster: spec.cluster, server: status.server }),
});

export type FormerCluster = ResourceOf<typeof formerClusterKind>;
