import { z } from 'zod';
import {
  clusterNames,
  dnsLabel,
  dottedName,
  inUtc,
  projectNames,
  timestamp,
} from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

export const servicePortSchema = z.object({
  name: z.string().optional(),
  protocol: z.string(),
  port: z.int(),
  targetPort: z.union([z.int(), z.string()]).optional(),
});

/** A Service in one cluster, as far as it decides what an export exposes. */
export const exportSourceSchema = z.object({
  cluster: z.string(),
  ports: z.array(servicePortSchema),
  selector: z.record(z.string(), z.string()),
});

export type ServicePort = z.infer<typeof servicePortSchema>;
export type ExportSource = z.infer<typeof exportSourceSchema>;

/** What an approval allows. It never changes: a new approval makes a new grant. */
export const exportGrantKind = defineKind({
  kind: 'ExportGrant',
  plural: 'exportgrants',
  scope: 'project',
  name: dottedName,
  spec: z.strictObject({
    request: dnsLabel(),
    clusterSet: dnsLabel(),
    namespace: dnsLabel(),
    service: dnsLabel(),
    sources: z.array(exportSourceSchema),
    consumers: clusterNames.optional(),
    /** Missing means every pod of the consumers. */
    projects: projectNames.optional(),
    /** Set when it comes from that request of its one project, and lasts only while the export has a grant. */
    accessRequest: dnsLabel().optional(),
    expiresAt: timestamp.optional(),
    approvedBy: z.string(),
  }),
  status: z.object({}),
  summarize: ({ spec }) => ({
    service: `${spec.service}.${spec.namespace}`,
    consumers: spec.consumers,
    projects: spec.projects,
    expires: inUtc(spec.expiresAt),
  }),
});

export type ExportGrant = ResourceOf<typeof exportGrantKind>;
