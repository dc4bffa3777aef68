import { ExportRequest, ExportSource } from '@atoll/backstage-plugin-atoll-common';
import { RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { readyClient } from '../readyClient';
import { sourceOf } from './exportSources';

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
      if (service.spec?.type === 'ExternalName') {
        throw new ConflictError(
          `${described} on ${cluster} is an ExternalName, which cannot be exported`,
        );
      }
      return sourceOf(cluster, service);
    }),
  );
}
