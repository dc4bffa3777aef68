import { z } from 'zod';
import { quotaSchema } from '../quota/quotaSchema';
import {
  dnsLabel,
  MAX_CLUSTERS,
  namespaceAnnotations,
  namespaceLabels,
  text,
  uniqueList,
} from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { memberList } from './Project';

const placement = z.strictObject({
  name: dnsLabel(),
  quota: quotaSchema.optional(),
  /** The namespace exists there, and is to be taken over. */
  import: z.boolean().optional(),
});

export const projectNamespaceKind = defineKind({
  kind: 'ProjectNamespace',
  plural: 'projectnamespaces',
  scope: 'project',
  destructive: true,
  name: dnsLabel(),
  spec: z.strictObject({
    description: text(1000).optional(),
    labels: namespaceLabels.optional(),
    annotations: namespaceAnnotations.optional(),
    /** Roles in this namespace alone, besides those that the project gives. */
    members: memberList.optional(),
    /** In `observe`, Atoll changes nothing there, and reports what enforcing would break. */
    mode: z.enum(['enforce', 'observe']).optional(),
    clusters: uniqueList(placement, MAX_CLUSTERS, ({ name }) => name).min(1, 'needs a cluster'),
  }),
  status: z.object({
    clusters: z.array(
      z.object({
        name: z.string(),
        ready: z.boolean(),
        /** The namespace there is the project's, and not someone else's of the same name. */
        held: z.boolean(),
        message: z.string().optional(),
        /** With the project's defaults filled in. */
        quota: z.record(z.string(), z.string()),
        used: z.record(z.string(), z.string()).optional(),
        /** It is there only to receive the project's exports, and allows no pods. */
        importOnly: z.boolean().optional(),
        /** In observe mode: what enforcing would break. */
        findings: z.array(z.string()).optional(),
      }),
    ),
    /** By cluster, the UID of the namespace whose import was allowed. */
    imported: z.record(z.string(), z.string()),
    /** When an admin last asked to make it again where it was deleted. */
    recreatedAt: z.string(),
  }),
  summarize: ({ spec }) => ({
    clusters: spec.clusters.map(each => each.name),
    mode: spec.mode ?? 'enforce',
    ownMembers: spec.members?.length ? 'yes' : undefined,
  }),
});

export type ProjectNamespace = ResourceOf<typeof projectNamespaceKind>;

/** The view `kubeconfig`. */
export interface MemberKubeconfig {
  kubeconfig: string;
  warnings: string[];
  /** The clusters that it reaches through the hub. */
  throughHub: string[];
}

/** The view `contents`: the workloads and volume claims on each cluster. */
export interface NamespaceContents {
  items: { cluster: string; objects?: string[]; problem?: string }[];
}

/** A namespace that a project could import. */
export interface ImportCandidate {
  name: string;
  clusters: string[];
}

export interface ImportCandidates {
  items: ImportCandidate[];
  /** Clusters that could not be asked. */
  errors: { cluster: string; message: string }[];
}
