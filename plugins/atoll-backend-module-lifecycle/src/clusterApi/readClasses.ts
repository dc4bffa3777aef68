import { refuse } from '@atoll/backstage-plugin-atoll-common';
import { RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { isKubeError, messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { globalClusterOf } from '../engines/engineObjects';
import { CapiClass, capiTypes } from './clusterApiTypes';

export async function readClasses(context: RequestContext) {
  const host = await globalClusterOf(context.resources);
  if (!host)
    throw new ConflictError(
      'Workload clusters are made by Cluster API on the global cluster. Import one with --global',
    );
  const client = await context.client(host);
  const { items } = await client.list(capiTypes.clusterClass).catch((error: unknown) => {
    throw new ConflictError(
      isKubeError(error, 404)
        ? `The global cluster ${host} does not serve ${capiTypes.cluster.apiVersion}. Install Cluster API 1.11 or later there, with "CLUSTER_TOPOLOGY=true clusterctl init --infrastructure <provider>", and add a ClusterClass`
        : `The classes on ${host} cannot be read: ${messageOf(error)}`,
    );
  });
  return { host, client, classes: items };
}

export function findClass(classes: CapiClass[], name?: string, namespace?: string): CapiClass {
  const all = classes.map(each => each.metadata);
  const found = classes.filter(
    ({ metadata }) =>
      metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace,
  );
  const [capiClass, twin] = found;
  if (!capiClass) {
    const known = all.map(each => (namespace ? `${each.namespace}/${each.name}` : each.name));
    refuse(
      'spec.provision.class',
      `${name ? `there is no ClusterClass "${name}"` : 'is required'}. The global cluster has: ${known.join(', ') || 'none'}`,
    );
  }
  if (twin)
    refuse(
      'spec.provision.classNamespace',
      `must be one of ${found.map(each => each.metadata.namespace).join(', ')}, which each have a class ${name}`,
    );
  return capiClass;
}
