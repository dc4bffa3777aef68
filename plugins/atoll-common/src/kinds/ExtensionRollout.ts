import { z } from 'zod';
import { dnsLabel } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { rolloutStatus, rolloutStrategy } from '../resources/rollout';
import { selector } from '../resources/selector';
import { releaseSchema } from './ExtensionInstall';

/** One chart, on every cluster with certain labels, now and later. */
export const extensionRolloutKind = defineKind({
  kind: 'ExtensionRollout',
  plural: 'extensionrollouts',
  scope: 'hub',
  name: dnsLabel(),
  spec: releaseSchema.extend({
    selector,
    strategy: rolloutStrategy.optional(),
    /** Merged over `values`, with `{name}` and `{labels.KEY}` in its texts filled in for each cluster. */
    clusterValues: z.record(z.string(), z.json()).optional(),
  }),
  status: rolloutStatus.extend({
    pinnedVersion: z.string(),
    /** Some of its installs may have values that were filled in for their cluster. */
    differsByCluster: z.boolean(),
  }),
  summarize: ({ spec, status }) => ({
    extension: spec.extension,
    version: spec.version ?? status.pinnedVersion,
    clusters: status.clusters?.map(each => each.name),
  }),
});

export type ExtensionRollout = ResourceOf<typeof extensionRolloutKind>;
