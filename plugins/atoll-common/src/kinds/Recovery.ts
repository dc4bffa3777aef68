import { z } from 'zod';
import { dnsLabel } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

export const THE_RECOVERY = { name: 'hub' };

/** It exists while the hub holds its writes, because clusters have seen more than its database has. */
export const recoveryKind = defineKind({
  kind: 'Recovery',
  plural: 'recoveries',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    clusters: z.array(
      z.strictObject({
        name: z.string(),
        /** The last that it has seen. */
        revision: z.int(),
        cause: z.enum(['LaterRevision', 'OtherDatabase']),
      }),
    ),
  }),
  status: z.object({
    differences: z.array(
      z.object({
        cluster: z.string(),
        what: z.string(),
        onResume: z.enum(['IsWritten', 'Stays', 'StaysRevoked']),
      }),
    ),
  }),
  summarize: ({ spec }) => ({ clusters: spec.clusters.map(each => each.name) }),
});

export type Recovery = ResourceOf<typeof recoveryKind>;
