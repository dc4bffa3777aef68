import { z } from 'zod';
import { dnsLabel, labelValue, qualifiedKey } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { releaseSchema } from './ExtensionInstall';

const requirement = z
  .strictObject({
    key: qualifiedKey,
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
    values: z.array(labelValue).max(100).optional(),
  })
  .refine(({ operator, values }) => operator.endsWith('In') === Boolean(values?.length), {
    path: ['values'],
    error: 'must be given with In and NotIn, and only with those',
  });

const selector = z.strictObject({
  matchLabels: z.record(qualifiedKey, labelValue).optional(),
  matchExpressions: z.array(requirement).max(20).optional(),
});

/** One chart, on every cluster with certain labels, now and later. */
export const extensionRolloutKind = defineKind({
  kind: 'ExtensionRollout',
  plural: 'extensionrollouts',
  scope: 'hub',
  name: dnsLabel(),
  spec: releaseSchema.extend({ selector }),
  status: z.object({
    pinnedVersion: z.string(),
    clusters: z.array(
      z.object({
        name: z.string(),
        ready: z.boolean(),
        version: z.string().optional(),
        message: z.string(),
      }),
    ),
  }),
  summarize: ({ spec, status }) => ({
    extension: spec.extension,
    version: spec.version ?? status.pinnedVersion,
    clusters: status.clusters?.map(each => each.name),
  }),
});

export type ExtensionRollout = ResourceOf<typeof extensionRolloutKind>;

/** As in Kubernetes. An empty selector takes all. */
export function selects(
  { matchLabels = {}, matchExpressions = [] }: z.infer<typeof selector>,
  labels: Record<string, string> = {},
): boolean {
  const valueOf = (key: string) => (Object.hasOwn(labels, key) ? labels[key] : undefined);
  return (
    Object.entries(matchLabels).every(([key, value]) => valueOf(key) === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const value = valueOf(key);
      const isThere = value !== undefined && (values?.length ? values.includes(value) : true);
      return isThere === (operator === 'In' || operator === 'Exists');
    })
  );
}
