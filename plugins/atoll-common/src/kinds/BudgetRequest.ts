import { z } from 'zod';
import { quotaSchema } from '../quota/quotaSchema';
import { dnsLabel, ownerRef, text, uniqueList } from '../resources/fields';
import { FieldProblem } from '../resources/InvalidResourceError';
import { API_VERSION, defineKind, ResourceOf } from '../resources/Resource';
import { decisionRecordSchema } from './ExportRequest';

const cluster = z.strictObject({
  name: dnsLabel(),
  /** The new caps. A key that is left out stays as it is. */
  quota: quotaSchema.optional(),
});

/** A project's wish for more budget or another cluster, or someone's wish for a project. */
export const budgetRequestKind = defineKind({
  kind: 'BudgetRequest',
  plural: 'budgetrequests',
  scope: 'project',
  name: dnsLabel(),
  spec: z.strictObject({
    clusters: uniqueList(cluster, 50, ({ name }) => name).min(1, 'needs a cluster'),
    reason: text(1000).refine(reason => reason !== '', 'must say why the budget is needed'),
    /** Asks for a new project, named as in `metadata.project`, with this owner. */
    owner: ownerRef.optional(),
  }),
  status: z.object({
    phase: z.enum(['Pending', 'Approved', 'Rejected']),
    decision: decisionRecordSchema,
  }),
  summarize: ({ spec, status }) => ({
    phase: status.phase,
    clusters: spec.clusters.map(each => each.name),
  }),
});

export type BudgetRequest = ResourceOf<typeof budgetRequestKind>;

/** One cap that a request names, beside what there is. */
export interface BudgetLine {
  key: string;
  /** These two are missing where there is no cap. */
  asked?: string;
  budget?: string;
  allocated?: string;
  used?: string;
  /** The rest is for platform admins and auditors. This is what the nodes offer. */
  capacity?: string;
  /** What no pod has requested of that. */
  free?: string;
  /** The sum of all projects' caps. */
  promised?: string;
}

/** The view `review`. */
export interface BudgetReview {
  items: { cluster: string; isNew: boolean; lines: BudgetLine[]; problem?: string }[];
}

/** One that replaces no earlier request. */
export const newBudgetRequestName = () =>
  `budget-${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}`;

/** The request that would make room for what was refused. It lacks only its reason. */
export function budgetRequestFor(problems: FieldProblem[] = []) {
  const needs = problems.flatMap(each => each.needs ?? []);
  const clusters = [...Map.groupBy(needs, each => each.cluster)].map(([name, there]) => ({
    name,
    quota: Object.fromEntries(there.flatMap(each => Object.entries(each.quota))),
  }));
  const metadata = { name: newBudgetRequestName(), project: needs[0]?.project ?? '' };
  if (!clusters.length) return undefined;
  return { apiVersion: API_VERSION, kind: 'BudgetRequest', metadata, spec: { clusters } };
}

/** Where the portal has the form, filled in. It is below Atoll's own path. */
export const budgetFormPath = (project: string, clusters: BudgetRequest['spec']['clusters']) =>
  `requests/budget?${new URLSearchParams({ project, clusters: JSON.stringify(clusters) })}`;
