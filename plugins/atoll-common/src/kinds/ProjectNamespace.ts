import { z } from 'zod';
import { quotaSchema } from '../quota/quotaSchema';
import { dnsLabel, MAX_CLUSTERS, text, uniqueList } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

const placement = z.strictObject({ name: dnsLabel(), quota: quotaSchema.optional() });

export const projectNamespaceKind = defineKind({
  kind: 'ProjectNamespace',
  plural: 'projectnamespaces',
  scope: 'project',
  destructive: true,
  name: dnsLabel(),
  spec: z.strictObject({
    description: text(1000).optional(),
    clusters: uniqueList(placement, MAX_CLUSTERS, ({ name }) => name).min(1, 'needs a cluster'),
  }),
  status: z.object({
    clusters: z.array(
      z.object({
        name: z.string(),
        ready: z.boolean(),
        /** The namespace there is the project's, and not someone else's of the same name. */
        held: z.boolean(),
        message: z.string().optional(),
        /** With the project's defaults filled in. */
        quota: z.record(z.string(), z.string()),
      }),
    ),
  }),
});

export type ProjectNamespace = ResourceOf<typeof projectNamespaceKind>;
