import { z } from 'zod';
import { infrastructureSchema } from '../clusters/provision';
import { dottedName } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

/** What a workload cluster can be made from. It is read from a provider when asked for. */
export const clusterClassKind = defineKind({
  kind: 'ClusterClass',
  plural: 'clusterclasses',
  scope: 'hub',
  name: dottedName,
  spec: z.strictObject({
    provider: z.string(),
    namespace: z.string().optional(),
    infrastructure: infrastructureSchema,
    /** Of a `upi` class: the variable that lists the prepared machines. */
    machinesVariable: z.string().optional(),
    /** Without a list, it takes any. */
    versions: z.array(z.string()).optional(),
    /** Those of machine deployments and of machine pools. */
    workerClasses: z.array(z.string()),
    variables: z.array(
      z.object({
        name: z.string(),
        required: z.boolean(),
        /** In OpenAPI 3.0's dialect. */
        schema: z.record(z.string(), z.unknown()),
      }),
    ),
  }),
  status: z.object({}),
  summarize: ({ spec }) => ({ provider: spec.provider, infrastructure: spec.infrastructure }),
});

export type ClusterClass = ResourceOf<typeof clusterClassKind>;
