import {
  AtollClient,
  clusterSetKind,
  dnsNameOf,
  exportedServiceKind,
  parseInput,
  ProjectAccess,
  serviceName,
} from '@atoll/backstage-plugin-atoll-common';
import { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import { InputError, NotFoundError } from '@backstage/errors';
import { z as zod } from 'zod';
import { HubFor } from './HubFor';

const MAX_FOUND = 20;
const attributes = { readOnly: true, destructive: false, idempotent: true };
const questionSchema = zod.object({ service: serviceName });

interface Finding {
  name: string;
  status: string;
  message: string;
  remedy?: string;
}

async function findServices(hub: AtollClient, search?: string) {
  const { items, total } = await hub.page(exportedServiceKind, { search, limit: MAX_FOUND });
  const services = items.map(async ({ spec }) => {
    const service = `${spec.service}.${spec.namespace}`;
    const access = await hub.view<{ items: ProjectAccess[] }>(
      clusterSetKind,
      { name: spec.clusterSet },
      'access',
      { service },
    );
    return {
      service,
      dnsName: dnsNameOf(spec),
      ports: spec.ports.map(({ port, protocol }) => `${port}/${protocol}`),
      project: spec.project,
      exportedFrom: spec.clusters,
      access: access.items,
    };
  });
  return { services: await Promise.all(services), total };
}

async function diagnose(
  hub: AtollClient,
  { service, from, namespace }: { service?: string; from: string; namespace?: string },
): Promise<Finding[]> {
  const set = (await hub.list(clusterSetKind)).find(({ spec }) => spec.clusters.includes(from));
  if (!set) throw new NotFoundError(`No cluster set that you may see has the cluster "${from}"`);
  if ((await hub.me()).platformRole) {
    const question = service ? { service, from: [from, namespace ?? []].flat().join('/') } : {};
    return (
      await hub.view<{ items: Finding[] }>(clusterSetKind, set.metadata, 'diagnosis', question)
    ).items;
  }
  if (!service)
    throw new InputError('Name the service. Only the platform team may check a whole cluster set');
  const target = {
    name: `${parseInput(questionSchema, { service }).service}.${set.metadata.name}`,
  };
  const query = { from, namespace };
  return (await hub.view<{ items: Finding[] }>(exportedServiceKind, target, 'reach', query)).items;
}

export function registerReadActions(registry: ActionsRegistryService, hubFor: HubFor): void {
  registry.register({
    name: 'list-my-projects',
    title: 'List my projects',
    description:
      "Lists the caller's Atoll projects, with their role and each project's clusters. The other actions take these names.",
    attributes,
    schema: {
      input: z => z.object({}),
      output: z =>
        z.object({
          platformRole: z.string().optional(),
          projects: z.array(
            z.object({ name: z.string(), role: z.string(), clusters: z.array(z.string()) }),
          ),
        }),
    },
    action: async ({ credentials }) => ({ output: await hubFor(credentials).me() }),
  });

  registry.register({
    name: 'find-service',
    title: 'Find a service',
    description: `Finds services that are exported from or to the clusters of the caller's projects. It gives up to ${MAX_FOUND}, each with the name that pods call and whether the caller's projects may call it.`,
    attributes,
    schema: {
      input: z =>
        z
          .object({ search: z.string().optional().describe('Words of its name or project') })
          .strict(),
      output: z =>
        z.object({
          total: z.number(),
          services: z.array(
            z.object({
              service: z.string(),
              dnsName: z.string(),
              ports: z.array(z.string()),
              project: z.string().optional(),
              exportedFrom: z.array(z.string()),
              access: z.array(
                z.object({
                  project: z.string(),
                  cluster: z.string(),
                  state: z.string(),
                  message: z.string(),
                }),
              ),
            }),
          ),
        }),
    },
    action: async ({ input, credentials }) => ({
      output: await findServices(hubFor(credentials), input.search),
    }),
  });

  registry.register({
    name: 'diagnose',
    title: 'Diagnose a call across clusters',
    description:
      "Checks each step between a cluster and an exported service, and names the first broken one with its remedy. Without a service, it checks that cluster's whole set, for the platform team.",
    attributes,
    schema: {
      input: z =>
        z
          .object({
            service: z.string().optional().describe('As <service>.<namespace>'),
            from: z.string().describe('The cluster where the caller runs'),
            namespace: z.string().optional().describe("The caller's namespace"),
          })
          .strict(),
      output: z =>
        z.object({
          findings: z.array(
            z.object({
              name: z.string(),
              status: z.string().describe('passed, warning or failed'),
              message: z.string(),
              remedy: z.string().optional(),
            }),
          ),
        }),
    },
    action: async ({ input, credentials }) => ({
      output: { findings: await diagnose(hubFor(credentials), input) },
    }),
  });
}
