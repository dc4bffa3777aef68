import { z } from 'zod';
import { fullestOf } from '../quota/budgetUse';
import { parseQuantity } from '../quota/quantity';
import { quotaSchema } from '../quota/quotaSchema';
import {
  dnsLabel,
  entityRefTo,
  MAX_CLUSTERS,
  memberRef,
  namespaceAnnotations,
  namespaceLabels,
  ownerRef,
  text,
  uniqueList,
} from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { policyObjects } from './policyObjects';

/** From the most to the least that a role may do. */
export const PROJECT_ROLES = ['admin', 'developer', 'viewer'] as const;
export type ProjectRole = (typeof PROJECT_ROLES)[number];

const amounts = z.record(z.string(), z.string());

const member = z.strictObject({ ref: memberRef, role: z.enum(PROJECT_ROLES) });

export const memberList = uniqueList(member, 1000, ({ ref }) => ref.toLowerCase());
export type Member = z.infer<typeof member>;

const projectCluster = z.strictObject({
  name: dnsLabel(),
  /** Caps the sum of the namespaces' quotas. A key that is left out has no cap. */
  quota: quotaSchema.optional(),
  namespaceDefault: quotaSchema.optional(),
});

const compute = quotaSchema.refine(
  amounts => Object.keys(amounts).every(key => key === 'cpu' || key === 'memory'),
  'takes only cpu and memory',
);

const policy = z.strictObject({
  /** Default: `baseline`. */
  podSecurity: z.enum(['privileged', 'baseline', 'restricted']).optional(),
  /** For containers that state none. */
  containerDefaults: z
    .strictObject({ requests: compute.optional(), limits: compute.optional() })
    .refine(
      ({ requests = {}, limits = {} }) =>
        Object.entries(limits).every(
          ([key, limit]) =>
            (parseQuantity(requests[key] ?? '0') ?? 0n) <= (parseQuantity(limit) ?? 0n),
        ),
      'a request must not be above its limit',
    )
    .optional(),
  maxNamespaces: z
    .preprocess(
      value => (typeof value === 'string' && value.trim() ? Number(value) : value),
      z.int().min(0),
    )
    .optional(),
  labels: namespaceLabels.optional(),
  annotations: namespaceAnnotations.optional(),
  /** The hub encrypts a Secret's values, and keeps a reference in the place of each. */
  objects: policyObjects.optional(),
  networkIsolation: z.boolean().optional(),
});

export const projectKind = defineKind({
  kind: 'Project',
  plural: 'projects',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    owner: ownerRef,
    description: text(1000).optional(),
    /** A catalog entity that stands for the project, in place of a new one. */
    entityRef: entityRefTo('system').optional(),
    policy: policy.optional(),
    members: memberList.default([]),
    clusters: uniqueList(projectCluster, MAX_CLUSTERS, ({ name }) => name),
  }),
  status: z.object({
    clusters: z.array(
      z.object({
        name: z.string(),
        budget: amounts,
        /** As the clusters last reported it, for the keys that have a quota. */
        used: amounts,
        /** The sum of the namespaces' quotas. */
        allocated: amounts,
        /** Of each key that the budget caps. */
        left: amounts,
      }),
    ),
  }),
  projectOf: project => project.metadata.name,
  summarize: ({ spec, status }) => ({
    owner: spec.owner.toLowerCase(),
    clusters: spec.clusters.map(each => each.name),
    allocatedPercent: fullestOf(status.clusters, each => each.allocated),
    usedPercent: fullestOf(status.clusters, each => each.used),
  }),
});

export type Project = ResourceOf<typeof projectKind>;

/** Everyone with a role, the owner first, as Backstage compares them. */
export const membersOf = (project: Pick<Project, 'spec'>) =>
  spelledMembersOf(project).map(({ ref, role }) => ({ ref: ref.toLowerCase(), role }));

/** The same, as they were written. */
export function spelledMembersOf({ spec }: Pick<Project, 'spec'>): Project['spec']['members'] {
  return [{ ref: spec.owner, role: 'admin' }, ...spec.members];
}

export function adminsOf(project: Project): string[] {
  return membersOf(project).flatMap(({ ref, role }) => (role === 'admin' ? ref : []));
}
