import { z } from 'zod';
import { quotaSchema } from '../quota/quotaSchema';
import {
  dnsLabel,
  entityRefTo,
  MAX_CLUSTERS,
  text,
  uniqueList,
  userOrGroupRef,
} from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

/** From the most to the least that a role may do. */
export const PROJECT_ROLES = ['admin', 'developer', 'viewer'] as const;
export type ProjectRole = (typeof PROJECT_ROLES)[number];

const amounts = z.record(z.string(), z.string());

const member = z.strictObject({ ref: userOrGroupRef, role: z.enum(PROJECT_ROLES) });

const projectCluster = z.strictObject({
  name: dnsLabel(),
  /** Caps the sum of the namespaces' quotas. A key that is left out has no cap. */
  quota: quotaSchema.optional(),
  namespaceDefault: quotaSchema.optional(),
});

export const projectKind = defineKind({
  kind: 'Project',
  plural: 'projects',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    owner: userOrGroupRef,
    description: text(1000).optional(),
    /** A catalog entity that stands for the project, in place of a new one. */
    entityRef: entityRefTo('system').optional(),
    members: uniqueList(member, 1000, ({ ref }) => ref).default([]),
    clusters: uniqueList(projectCluster, MAX_CLUSTERS, ({ name }) => name),
  }),
  status: z.object({
    clusters: z.array(
      z.object({
        name: z.string(),
        /** The sum of the namespaces' quotas. */
        allocated: amounts,
        /** Of each key that the budget caps. */
        left: amounts,
      }),
    ),
  }),
  projectOf: project => project.metadata.name,
});

export type Project = ResourceOf<typeof projectKind>;

/** Everyone with a role, the owner first. */
export function membersOf({ spec }: Pick<Project, 'spec'>): Project['spec']['members'] {
  return [{ ref: spec.owner, role: 'admin' }, ...spec.members];
}
