import {
  AdoptableCluster,
  Cluster,
  refuse,
  WorkerPool,
} from '@atoll/backstage-plugin-atoll-common';
import { ClusterRequest, ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { isSame, ownerOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { omit, sortBy } from 'lodash';
import { AUTOSCALER, CapiCluster, CapiPool, capiTypes, ENGINE, poolsOf } from './clusterApiTypes';
import { readClasses } from './readClasses';

const FIELD = 'spec.provision.adopt';
const GIT_OPS = /argocd|kustomize-controller|helm|fleet|terraform/i;

function obstacleTo(live: CapiCluster): string | undefined {
  if (live.metadata.deletionTimestamp) return 'is being deleted';
  if (ownerOf(live)) return 'is managed by an Atoll hub. Release it there first';
  if (!live.spec.topology)
    return 'has no ClusterClass, without which Atoll cannot scale or upgrade it. Import it instead';
  const unsized = poolsOf(live).find(pool => !sizeOf(pool));
  return (
    unsized &&
    `has no size for its pool ${unsized.name}. Give that replicas, or the autoscaler's annotations`
  );
}

function sizeOf({
  replicas,
  metadata,
}: CapiPool): Pick<WorkerPool, 'replicas' | 'autoscale'> | undefined {
  if (replicas !== undefined) return { replicas };
  const [min, max] = [AUTOSCALER.min, AUTOSCALER.max].map(key => metadata?.annotations?.[key]);
  return min && max ? { autoscale: { min: Number(min), max: Number(max) } } : undefined;
}

function describe(live: CapiCluster): AdoptableCluster {
  const { name, namespace = '' } = live.metadata;
  const { topology } = live.spec;
  const obstacle = obstacleTo(live);
  if (obstacle ?? !topology)
    return { name, namespace, problem: `${namespace}/${name} ${obstacle}` };
  const replicas = topology?.controlPlane?.replicas;
  const provision = {
    adopt: { namespace },
    class: topology?.classRef.name,
    classNamespace: topology?.classRef.namespace,
    version: topology?.version,
    controlPlane: replicas ? { replicas } : undefined,
    workers: poolsOf(live).map(pool => ({ name: pool.name, class: pool.class, ...sizeOf(pool) })),
  };
  return { name, namespace, provision };
}

/** The engine's clusters that no hub manages, each with the spec that adopts it. */
export const adoptableView: ResourceView<Cluster['spec'], Cluster['status']> = {
  async read(_, context) {
    if (!context.caller.platformRole)
      throw new NotAllowedError(`Only platform admins and auditors see the clusters of ${ENGINE}`);
    const { client } = await readClasses(context);
    const { items } = await client.list(capiTypes.cluster);
    return { items: items.filter(each => !ownerOf(each)).map(describe) };
  },
};

export function requireAdoptable(name: string, live?: CapiCluster): CapiCluster {
  if (!live) refuse(FIELD, `${ENGINE} has no cluster ${name}`);
  const obstacle = obstacleTo(live);
  return obstacle ? refuse(FIELD, `${name} ${obstacle}`) : live;
}

/** By the field that sets it, each part of a topology whose change would add, remove or replace machines. */
const partsOf = (cluster: CapiCluster) => ({
  class: cluster.spec.topology?.classRef,
  version: cluster.spec.topology?.version,
  controlPlane: cluster.spec.topology?.controlPlane,
  variables: sortBy(cluster.spec.topology?.variables, 'name'),
  workers: sortBy(poolsOf(cluster), 'name').map(pool => ({
    ...omit(pool, 'metadata'),
    ...sizeOf(pool),
  })),
});

/**
 * Refuses an adoption that would change the cluster, and gives its warnings.
 * @param result What a dry run of Atoll's request has made of `live`.
 */
export function checkAdoption(
  { name, provision }: ClusterRequest,
  live: CapiCluster,
  result: CapiCluster,
): string[] {
  const after = new Map(Object.entries(partsOf(result)));
  const lacksPool = poolsOf(live).some(
    pool => !provision.workers?.some(each => each.name === pool.name),
  );
  const changed = lacksPool
    ? 'workers'
    : Object.entries(partsOf(live)).find(([field, value]) => !isSame(value, after.get(field)))?.[0];
  if (changed) {
    refuse(
      `spec.provision.${changed}`,
      `differs from the cluster, and an adoption changes nothing. "atollctl adopt ${name} --dry-run" prints it as it is. Change it afterwards`,
    );
  }
  const rivals = new Set(
    live.metadata.managedFields?.map(each => each.manager).filter(each => GIT_OPS.test(each)),
  );
  return [...rivals].map(
    tool =>
      `${tool} has written this cluster. Have it let go without deleting the cluster, or it will undo Atoll's changes`,
  );
}
