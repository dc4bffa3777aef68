import { ClusterRequest } from '@atoll/backstage-plugin-atoll-node';
import { Manifest } from '@atoll/kube';
import { engineObject } from '../engines/engineObjects';
import { CapiClass, CapiCluster, capiTypes } from './clusterApiTypes';
import { workersOf } from './workersOf';

/** Cluster API rejects empty lists and objects, so those are left out. */
export function clusterManifest(
  { name, provision, podCidrs, serviceCidrs }: ClusterRequest,
  namespace: string | undefined,
  capiClass: CapiClass,
  live?: CapiCluster,
): Manifest {
  const { workers = [], labels, annotations } = provision;
  const variables = Object.entries(provision.variables ?? {}).map(([key, value]) => ({
    name: key,
    value,
  }));
  const replicas = provision.controlPlane?.replicas;
  const { name: className, namespace: classNamespace } = capiClass.metadata;
  const namesNamespace = classNamespace !== namespace || live?.spec.topology?.classRef.namespace;

  return engineObject(
    capiTypes.cluster,
    { namespace, name, labels, annotations },
    {
      ...(podCidrs.length > 0 && {
        clusterNetwork: { pods: { cidrBlocks: podCidrs }, services: { cidrBlocks: serviceCidrs } },
      }),
      topology: {
        classRef: { name: className, ...(namesNamespace && { namespace: classNamespace }) },
        version: provision.version,
        ...(replicas && { controlPlane: { replicas } }),
        ...(workers.length > 0 && { workers: workersOf(workers, capiClass, live) }),
        ...(variables.length > 0 && { variables }),
      },
    },
  );
}
