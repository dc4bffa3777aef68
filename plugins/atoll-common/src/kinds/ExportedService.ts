import { z } from 'zod';
import { dnsLabel, dottedName } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { servicePortSchema } from './ExportGrant';

/** A name that members really export. Atoll keeps these in step with the broker. */
export const exportedServiceKind = defineKind({
  kind: 'ExportedService',
  plural: 'exportedservices',
  scope: 'hub',
  name: dottedName,
  spec: z.strictObject({
    clusterSet: dnsLabel(),
    namespace: dnsLabel(),
    service: dnsLabel(),
    /** Missing in an `open` set, when the namespace is in no project. */
    project: dnsLabel().optional(),
    clusters: z.array(z.string()),
    /** The members that may import it. */
    consumers: z.array(z.string()),
    /** The projects that its grants name. */
    projects: z.array(z.string()).optional(),
    type: z.enum(['ClusterSetIP', 'Headless']),
    ports: z.array(servicePortSchema),
  }),
  status: z.object({
    dnsName: z.string(),
    exporters: z.array(z.object({ cluster: z.string(), readyEndpoints: z.int() })),
    /** The order in which exporters get calls. The others come last, and share them. */
    prefer: z.array(z.string()).optional(),
    /** The members that have imported it. */
    importers: z.array(z.string()),
    /** How the exporting clusters' Services differ, and which one counts. */
    conflicts: z.array(z.object({ reason: z.string(), message: z.string() })),
  }),
  projectOf: service => service.spec.project,
  summarize: ({ spec }) => ({
    dns: dnsNameOf(spec),
    ports: spec.ports.map(({ port, protocol }) => `${port}/${protocol}`),
    clusters: spec.clusters,
    consumers: spec.consumers,
  }),
});

export type ExportedService = ResourceOf<typeof exportedServiceKind>;

export function dnsNameOf({ service, namespace }: { service: string; namespace: string }): string {
  return `${service}.${namespace}.svc.clusterset.local`;
}

export function exportedServiceName(of: {
  service: string;
  namespace: string;
  clusterSet: string;
}) {
  return `${of.service}.${of.namespace}.${of.clusterSet}`;
}
