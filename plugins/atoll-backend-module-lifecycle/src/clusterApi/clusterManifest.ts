import { refuse } from '@atoll/backstage-plugin-atoll-common';
import { ClusterRequest, OfferedClass } from '@atoll/backstage-plugin-atoll-node';
import { Manifest } from '@atoll/kube';
import { engineObject } from '../engines/engineObjects';
import { POOL_LABEL } from '../workloads/labelGateways';
import { capiTypes } from './clusterApiTypes';

/** Cluster API rejects empty lists and objects, so those are left out. */
export function clusterManifest(
  { name, provision, podCidrs, serviceCidrs }: ClusterRequest,
  offered: OfferedClass,
): Manifest {
  const { workerClasses, namespace } = offered.spec;
  const machineDeployments = (provision.workers ?? []).map((pool, index) => {
    const only = workerClasses.length === 1 ? workerClasses[0] : undefined;
    const workerClass = pool.class ?? only ?? pool.name;
    if (!workerClasses.includes(workerClass)) {
      refuse(
        `spec.provision.workers[${index}].class`,
        `must be a worker class of ${offered.name}. It has: ${workerClasses.join(', ') || 'none'}`,
      );
    }
    return {
      name: pool.name,
      class: workerClass,
      replicas: pool.replicas,
      metadata: { labels: { [POOL_LABEL]: pool.name } },
    };
  });
  const variables = Object.entries(provision.variables ?? {}).map(([key, value]) => ({
    name: key,
    value,
  }));
  const replicas = provision.controlPlane?.replicas;

  return engineObject(
    capiTypes.cluster,
    { namespace, name },
    {
      clusterNetwork: { pods: { cidrBlocks: podCidrs }, services: { cidrBlocks: serviceCidrs } },
      topology: {
        classRef: { name: offered.name },
        version: provision.version,
        ...(replicas && { controlPlane: { replicas } }),
        ...(machineDeployments.length > 0 && { workers: { machineDeployments } }),
        ...(variables.length > 0 && { variables }),
      },
    },
  );
}
