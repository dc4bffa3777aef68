import { z } from 'zod';
import { labelValue, qualifiedKey } from './fields';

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

export const selector = z.strictObject({
  matchLabels: z.record(qualifiedKey, labelValue).optional(),
  matchExpressions: z.array(requirement).max(20).optional(),
});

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
