import { z } from 'zod';
import { PreflightCheck } from '../api/onboarding';
import { Caller } from '../api/types';
import { PROJECT_ROLES } from '../kinds/Project';
import { FieldProblem } from '../resources/InvalidResourceError';
import {
  API_VERSION,
  Condition,
  KindSummary,
  ResourceKind,
  ResourceMetadata,
} from '../resources/Resource';

const text = z.string();
const texts = z.array(text);
const marks = z.record(text, text).optional();
const named = { name: text, project: text.optional() };

const metadata = z.object({
  ...named,
  labels: marks,
  annotations: marks,
  uid: text,
  generation: z.int(),
  resourceVersion: text,
  creationTimestamp: text,
  createdBy: text,
  updatedBy: text,
  managedBy: text.optional(),
  source: text.optional(),
  deletionTimestamp: text.optional(),
  deletionMode: z.enum(['delete', 'release']).optional(),
  deletionCascades: z.boolean().optional(),
}) satisfies z.ZodType<ResourceMetadata>;

const condition = z.object({
  type: text,
  status: z.enum(['True', 'False', 'Unknown']),
  reason: text,
  message: text,
  lastTransitionTime: text,
}) satisfies z.ZodType<Condition>;

/** A resource as the hub gives it out. Each of a kind's own status fields may be missing. */
export function storedSchemaOf({ kind, spec, status }: ResourceKind) {
  const own = status instanceof z.ZodObject ? status.partial().shape : {};
  return z.object({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal(kind),
    metadata,
    spec,
    status: z.object({
      ...own,
      observedGeneration: z.int().optional(),
      conditions: z.array(condition),
    }),
  });
}

const checks = z.array(
  z.object({
    name: text,
    status: z.enum(['passed', 'warning', 'failed', 'skipped']),
    message: text,
    remedy: text.optional(),
  }) satisfies z.ZodType<Omit<PreflightCheck, 'name'>>,
);
const problem = z.object({
  field: text,
  message: text,
  unknownKey: text.optional(),
}) satisfies z.ZodType<FieldProblem>;

/** What the answers contain besides resources. */
export const answerSchemas = {
  Caller: z.object({
    ref: text,
    refs: texts,
    platformRole: z.enum(['admin', 'auditor']).optional(),
    projects: z.array(z.object({ name: text, role: z.enum(PROJECT_ROLES), clusters: texts })),
  }) satisfies z.ZodType<Caller>,
  KindSummary: z.object({
    kind: text,
    plural: text,
    scope: z.enum(['hub', 'project']),
    destructive: z.boolean().optional(),
  }) satisfies z.ZodType<KindSummary>,
  Page: z.object({
    total: z.int(),
    facets: z.record(text, texts).optional(),
    verbs: z.record(text, texts).optional(),
  }),
  WriteResult: z.object({
    outcome: z.enum(['created', 'configured', 'unchanged']),
    resource: z.object({ metadata }),
    warnings: texts.optional(),
    destroys: texts.optional(),
  }),
  Deletion: z.object({ dependents: texts, warning: text.optional() }),
  HistoryEntry: z.object({
    ...named,
    kind: text,
    revision: z.int().optional(),
    verb: text,
    actor: text,
    time: text,
    detail: text.optional(),
    before: z.object({}).optional(),
    after: z.object({}).optional(),
  }),
  Feed: z.object({
    revision: z.int(),
    more: z.boolean(),
    items: z.array(
      z.object({
        ...named,
        kind: text,
        removed: z.boolean().optional(),
        facts: z.object({}).optional(),
      }),
    ),
  }),
  Preflight: z.object({ checks }),
  JoinCommand: z.object({ command: text }),
  Refusal: z.object({
    error: z.object({
      name: text,
      message: text,
      problems: z.array(problem).optional(),
      document: z.int().optional(),
      checks: checks.optional(),
      unconfirmed: z.array(z.object({ name: text, warning: text })).optional(),
    }),
  }),
};
