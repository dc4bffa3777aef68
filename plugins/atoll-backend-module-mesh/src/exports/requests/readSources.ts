import { ExportRequest, ExportSource, refuse } from '@atoll/backstage-plugin-atoll-common';
import { readyClient, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, messageOf, Service } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { sourceOf } from './exportSources';
import { strayEndpoints } from './strayEndpoints';

const whyNotCarried = async (service: Service, cluster: string, context: RequestContext) =>
  service.spec?.type === 'ExternalName'
    ? `${describeObject(service)} on ${cluster} is an ExternalName, which cannot be exported`
    : strayEndpoints(service, cluster, context);

/** The Service on each exporting cluster, read afresh for an approval to pin. */
export function readSources(
  { namespace, service: name, clusters }: ExportRequest['spec'],
  context: RequestContext,
): Promise<ExportSource[]> {
  const described = `Service ${namespace}/${name}`;
  return Promise.all(
    clusters.map(async cluster => {
      const service = await readyClient(context, cluster)
        .then(client => client.get(builtinTypes.service, { namespace, name }))
        .catch((error: unknown) => {
          throw new ConflictError(`Cannot read ${described} on ${cluster}: ${messageOf(error)}`);
        });
      if (!service) {
        throw new ConflictError(
          `${described} does not exist on ${cluster}. An approval pins its ports and selector, so deploy it first`,
        );
      }
      const problem = await whyNotCarried(service, cluster, context);
      if (problem) throw new ConflictError(problem);
      return sourceOf(cluster, service);
    }),
  );
}

/**
 * Refuses a request for a Service that the mesh cannot carry. One that cannot be read yet passes.
 * @returns A warning for each cluster that has no such Service.
 */
export async function checkEndpoints(
  { namespace, service: name, clusters }: ExportRequest['spec'],
  context: RequestContext,
): Promise<string[]> {
  const missing = new Set<string>();
  const strays = clusters.map(async cluster => {
    const client = await readyClient(context, cluster);
    const service = await client.get(builtinTypes.service, { namespace, name });
    if (!service) missing.add(cluster);
    return service && whyNotCarried(service, cluster, context);
  });
  for (const stray of await Promise.allSettled(strays))
    if (stray.status === 'fulfilled' && stray.value) refuse('spec.service', stray.value);
  return clusters
    .filter(cluster => missing.has(cluster))
    .map(cluster => `Service ${namespace}/${name} does not exist on ${cluster} yet`);
}
