import { z } from 'zod';
import { clusterNames, dnsLabel, inUtc, text, timestamp } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { decisionRecordSchema, exportDecisionSchema } from './ExportRequest';

const LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';

/** As `<service>.<namespace>`. It also takes the whole DNS name. */
export const serviceName = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite(name => name.replace(/\.svc\.clusterset\.local\.?$/, ''))
  .regex(
    new RegExp(`^${LABEL}\\.${LABEL}$`),
    'must be <service>.<namespace>, such as api.shop-web',
  );

const approval = z.object({
  by: z.string(),
  at: z.string(),
  comment: z.string().optional(),
  clusters: z.array(z.string()),
  expiresAt: z.string().optional(),
  /** The UID of the ExportRequest. A later export of the same name is another service. */
  export: z.string(),
});

/** The service's admins decide which teams may call it, and the set's approvers where it may go. */
const party = z.enum(['owners', 'approvers']);

/** One project's wish to call another's exported service. */
export const accessRequestKind = defineKind({
  kind: 'AccessRequest',
  plural: 'accessrequests',
  scope: 'project',
  name: dnsLabel(),
  spec: z.strictObject({
    service: serviceName,
    clusters: clusterNames.min(1, 'needs a cluster to call from'),
    reason: text(1000).refine(reason => reason !== '', 'must say why the access is needed'),
    expiresAt: timestamp.optional(),
  }),
  status: z.object({
    phase: z.enum(['Pending', 'Approved', 'Rejected', 'Revoked', 'Expired']),
    clusterSet: z.string(),
    /** The project that exports the service. */
    serviceProject: z.string(),
    /** Its clusters that the export does not go to. The set's approvers decide on those too. */
    outside: z.array(z.string()),
    /** Missing when the platform admins decide. */
    approvers: z.array(z.string()),
    awaiting: z.array(party),
    approvals: z.partialRecord(party, approval),
    /** The clusters from which a grant admits the project now. */
    admitted: z.array(z.string()),
    /** An earlier end that was decided for one generation. The spec stays as it was asked, so applying it again asks for nothing. */
    cut: z.object({ generation: z.int(), at: z.string() }),
    /** When the grant in force ends. */
    grantEndsAt: z.string(),
    /** Where the project can call the service also without this request. */
    caveats: z.array(z.string()),
    /** A revocation that gave notice, and so set `cut`. */
    notice: z.object({ by: z.string(), at: z.string(), comment: z.string().optional() }),
    /** The latest. */
    decision: decisionRecordSchema,
  }),
  summarize: ({ spec, status }) => ({
    service: spec.service,
    phase: status.phase,
    clusters: spec.clusters,
    owner: status.serviceProject,
    expires: inUtc(spec.expiresAt),
    grantEnds: inUtc(status.grantEndsAt),
  }),
});

export type AccessRequest = ResourceOf<typeof accessRequestKind>;
export type AccessParty = z.infer<typeof party>;
export type AccessApproval = z.infer<typeof approval>;

export const accessDecisionSchema = exportDecisionSchema.omit({ sources: true }).extend({
  /** For an approval: an earlier end than was asked for. */
  expiresAt: timestamp.optional(),
});

export type AccessDecision = z.infer<typeof accessDecisionSchema>;

/** `api-shop-web` for `api.shop-web`. A service that is no name at all is left for the request's own check. */
export const defaultAccessName = (service: string) =>
  serviceName.safeParse(service).data?.replace('.', '-').slice(0, 63).replace(/-+$/, '') ??
  'access';
