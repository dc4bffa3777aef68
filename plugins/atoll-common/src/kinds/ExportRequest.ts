import { z } from 'zod';
import {
  clusterNames,
  dnsLabel,
  inUtc,
  projectNames,
  text,
  timestamp,
  uniqueList,
} from '../resources/fields';
import { defineKind, Resource, ResourceOf } from '../resources/Resource';
import { exportSourceSchema } from './ExportGrant';

/** Atoll made it for a ServiceExport that it found. Writing it submits it. */
export const isDraft = ({ metadata }: Pick<Resource, 'metadata'>) =>
  metadata.managedBy !== undefined;

export const decisionRecordSchema = z.object({
  verdict: z.enum(['Approved', 'Rejected', 'Revoked']),
  generation: z.int(),
  by: z.string(),
  at: z.string(),
  comment: z.string().optional(),
});

export type DecisionRecord = z.infer<typeof decisionRecordSchema>;

export const exportRequestKind = defineKind({
  kind: 'ExportRequest',
  plural: 'exportrequests',
  scope: 'project',
  name: dnsLabel(),
  spec: z.strictObject({
    namespace: dnsLabel(),
    service: dnsLabel(),
    clusters: clusterNames.min(1, 'needs a cluster to export from'),
    consumers: clusterNames.min(1, 'must not be empty. Leave it out for the whole set').optional(),
    /** Whose pods may call it, besides those with an approved AccessRequest. Missing means every pod of the consumers. */
    projects: projectNames.optional(),
    /** Some of `clusters`. Each gets calls only while none before it has a ready endpoint, and the rest come last. */
    prefer: uniqueList(dnsLabel(), 32, name => name)
      .min(1, 'must not be empty. Leave it out to spread calls over all')
      .optional(),
    reason: text(1000).refine(reason => reason !== '', 'must say why the export is needed'),
    expiresAt: timestamp.optional(),
  }),
  status: z.object({
    phase: z.enum(['Draft', 'Pending', 'Approved', 'Rejected', 'Revoked', 'Expired']),
    clusterSet: z.string(),
    /** Missing when the platform admins decide. */
    approvers: z.array(z.string()),
    /** What a grant does and does not restrict in this cluster set. */
    exposure: z.string(),
    /** A revocation that gave notice, and so set `expiresAt`. */
    notice: z.object({ by: z.string(), at: z.string(), comment: z.string().optional() }),
    /** The Service as it is now, which is what an approval would pin. */
    sources: z.array(exportSourceSchema),
    /** The last that was known of it on each cluster. One that exposes more starts a new generation. */
    shownSources: z.array(exportSourceSchema),
    decision: decisionRecordSchema,
    /** When the grant in force ends, which may be before what a waiting request asks for. */
    grantEndsAt: z.string(),
  }),
  isDraft,
  summarize: ({ spec, status }) => ({
    service: `${spec.service}.${spec.namespace}`,
    phase: status.phase,
    clusters: spec.clusters,
    consumers: spec.consumers,
    projects: spec.projects?.length === 0 ? '(by request)' : (spec.projects ?? '(all)'),
    expires: inUtc(spec.expiresAt),
    grantEnds: inUtc(status.grantEndsAt),
  }),
});

export type ExportRequest = ResourceOf<typeof exportRequestKind>;

export const exportDecisionSchema = z.strictObject({
  /** The generation that was reviewed. An approval needs it, and no decision outlives it. */
  generation: z.int().optional(),
  /** The Service as it was reviewed. An approval is refused if it has changed since. */
  sources: z.array(exportSourceSchema).optional(),
  comment: text(1000).optional(),
  /** For a revocation: when it takes effect. Its owners are warned now. */
  at: timestamp.optional(),
});

export type ExportDecision = z.infer<typeof exportDecisionSchema>;

/** The `Ready` reason of a request that waits for a person, not for Atoll. */
export const AWAITING_APPROVAL = 'AwaitingApproval';
