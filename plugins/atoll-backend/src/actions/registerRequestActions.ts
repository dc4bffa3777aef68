import {
  accessRequestKind,
  AtollClient,
  defaultAccessName,
  exportRequestKind,
  isReady,
  KindSummary,
  projectKind,
  projectNamespaceKind,
  readyCondition,
  waitUntilSettled,
} from '@atoll/backstage-plugin-atoll-common';
import { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import type { z as zod } from 'zod/v3';
import { HubFor } from './HubFor';

const WAIT_MS = 20_000;
const attributes = { readOnly: false, destructive: false, idempotent: true };

const output = (z: typeof zod) =>
  z.object({
    name: z.string(),
    ready: z.boolean().describe('False while it waits for an approval or for a cluster'),
    message: z.string(),
    warnings: z.array(z.string()),
  });

const requestFields = (z: typeof zod) => ({
  project: z.string().describe("The caller's project"),
  reason: z.string().describe('For the person who decides'),
  expiresAt: z.string().optional().describe('Such as 2030-01-31T12:00:00Z'),
  dryRun: z.boolean().optional().describe('Only check that it would be accepted'),
});

/** It refuses to change what exists. */
async function create(hub: AtollClient, kind: KindSummary, body: unknown, dryRun?: boolean) {
  const { resource, warnings = [] } = await hub.create(kind, body, { dryRun });
  const { name } = resource.metadata;
  if (dryRun) return { output: { name, ready: false, message: 'Accepted in a dry run', warnings } };
  const settled = await waitUntilSettled(hub, kind, resource, WAIT_MS);
  const message = readyCondition(settled)?.message ?? '';
  return { output: { name, ready: isReady(settled), message, warnings } };
}

// The inputs are strict, since a misspelt field that is left out would ask for more.
export function registerRequestActions(registry: ActionsRegistryService, hubFor: HubFor): void {
  registry.register({
    name: 'create-namespace',
    title: 'Create a namespace',
    description:
      "Creates a Kubernetes namespace in a project, with its quota and the members' role bindings, within the project's budget.",
    attributes,
    schema: {
      input: z =>
        z
          .object({
            project: requestFields(z).project,
            name: z.string(),
            description: z.string().optional(),
            clusters: z.array(z.string()).optional().describe("Default: all of the project's"),
            quota: z
              .record(z.union([z.string(), z.number()]))
              .optional()
              .describe('On each cluster, such as {"pods": 20}'),
            dryRun: requestFields(z).dryRun,
          })
          .strict(),
      output,
    },
    async action({ input: { project, name, description, quota, dryRun, ...input }, credentials }) {
      const hub = hubFor(credentials);
      const names =
        input.clusters ??
        (await hub.get(projectKind, { name: project })).spec.clusters.map(each => each.name);
      const spec = { description, clusters: names.map(cluster => ({ name: cluster, quota })) };
      return create(hub, projectNamespaceKind, { metadata: { name, project }, spec }, dryRun);
    },
  });

  registry.register({
    name: 'request-export',
    title: 'Request an export',
    description:
      'Asks to offer a Service to other clusters. Unless its cluster set is open, a person must then approve it in the portal.',
    attributes,
    schema: {
      input: z =>
        z
          .object({
            ...requestFields(z),
            name: z.string().optional().describe("The request's name. Default: the service's"),
            namespace: z.string(),
            service: z.string(),
            clusters: z.array(z.string()).describe('Where it is exported from'),
            consumers: z.array(z.string()).optional().describe('Clusters. Default: the whole set'),
            projects: z
              .array(z.string())
              .optional()
              .describe('Who may call it. Default: every team on the consumers'),
          })
          .strict(),
      output,
    },
    action({ input: { project, name, dryRun, ...spec }, credentials }) {
      const metadata = { name: name ?? spec.service, project };
      return create(hubFor(credentials), exportRequestKind, { metadata, spec }, dryRun);
    },
  });

  registry.register({
    name: 'request-access',
    title: 'Request access to a service',
    description:
      "Asks a service's owners to let a project call it. One of them must then approve it in the portal.",
    attributes,
    schema: {
      input: z =>
        z
          .object({
            ...requestFields(z),
            service: z.string().describe('As <service>.<namespace>'),
            clusters: z.array(z.string()).describe('Where the project calls from'),
          })
          .strict(),
      output,
    },
    action({ input: { project, dryRun, ...spec }, credentials }) {
      const metadata = { name: defaultAccessName(spec.service), project };
      return create(hubFor(credentials), accessRequestKind, { metadata, spec }, dryRun);
    },
  });
}
