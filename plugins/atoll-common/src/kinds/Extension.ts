import { z } from 'zod';
import { dnsLabel } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { clusterRole } from './Cluster';

export const extensionCategory = z.enum(['networking', 'observability', 'storage', 'other']);

/** An entry in the catalog of charts. It comes from config and modules, and is not stored. */
export const extensionKind = defineKind({
  kind: 'Extension',
  plural: 'extensions',
  scope: 'hub',
  name: dnsLabel(53),
  spec: z.strictObject({
    description: z.string().optional(),
    category: extensionCategory,
    source: z.string(),
    /** Newest first. Without `kubernetes`, a version runs on any. */
    versions: z.array(z.object({ version: z.string(), kubernetes: z.string().optional() })),
    roles: z.array(clusterRole),
    dependsOn: z.array(z.string()),
    conflictsWith: z.array(z.string()),
    /** The kind for which a module installs it, so that people need not. */
    installedFor: z.string().optional(),
  }),
  status: z.object({}),
  summarize: ({ spec }) => ({ category: spec.category, newest: spec.versions[0]?.version }),
});

export type Extension = ResourceOf<typeof extensionKind>;
