import { hashOf, KubeObject, kubeType, messageOf } from '@atoll/kube';
import { LabCluster } from '../clusters/LabCluster';
import { CAPI } from './engineCrds';
import { programsOf, versionOf } from './labClasses';
import { MANAGER, nameOf, refuseOwnCluster, Surroundings, writeSecret } from './StandIn';

interface Pool {
  name: string;
  replicas?: number;
  metadata?: Partial<Record<'labels' | 'annotations', Record<string, string>>>;
}

interface CapiCluster extends KubeObject {
  spec: {
    clusterNetwork: Record<'pods' | 'services', { cidrBlocks: string[] }>;
    topology: {
      version: string;
      controlPlane?: { replicas?: number };
      workers?: Record<string, Pool[]>;
      variables?: { name: string; value: unknown }[];
    };
  };
}

export const capiClusterType = kubeType<CapiCluster>(CAPI, 'Cluster');

/** No autoscaler runs, so its pools stay at their least. */
const poolsOf = ({ spec }: CapiCluster) =>
  Object.values(spec.topology.workers ?? {})
    .flat()
    .map(pool => ({
      ...pool,
      replicas:
        pool.replicas ??
        Number(
          pool.metadata?.annotations?.[
            'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size'
          ] ?? 1,
        ),
    }));

const variableOf = ({ spec }: CapiCluster, name: string) =>
  spec.topology.variables?.find(each => each.name === name)?.value;

/** A machine's name holds its version, so an upgrade replaces it. Prepared machines keep their names. */
function wantedNodes(object: CapiCluster) {
  const { version } = object.spec.topology;
  const prepared = variableOf(object, 'machines') as { name: string }[] | undefined;
  const nodes = poolsOf(object).flatMap(pool =>
    Array.from({ length: pool.replicas }, (_, index) => ({
      name: `${object.metadata.name}-${pool.name}-${hashOf(version, 4)}-${index + 1}`,
      labels: pool.metadata?.labels,
      version: programsOf(version),
    })),
  );
  if (prepared && prepared.length < nodes.length)
    throw new Error(
      `${nodes.length} workers need as many prepared machines, and there are ${prepared.length}`,
    );
  return nodes.map((node, index) => ({ ...node, name: prepared?.[index]?.name ?? node.name }));
}

async function statusOf(object: CapiCluster, cluster: LabCluster | undefined, failure?: string) {
  const { version, controlPlane } = object.spec.topology;
  const desiredReplicas = poolsOf(object).reduce((sum, pool) => sum + pool.replicas, 0);
  const running =
    cluster &&
    (JSON.parse(await cluster.kubectl(['get', '--raw=/version'])) as { gitVersion: string })
      .gitVersion;
  const nodes = cluster?.nodes ?? [];
  const upToDateReplicas = nodes.filter(
    node => node.version === cluster?.version && running === version,
  ).length;
  const isUpgrading = Boolean(cluster) && (running !== version || upToDateReplicas < nodes.length);
  const hasWorkers = Boolean(cluster) && nodes.length >= desiredReplicas;
  const condition = (type: string, holds: boolean, reasons: [string, string], message = '') => ({
    ...{
      type,
      status: holds ? 'True' : 'False',
      reason: reasons[holds ? 0 : 1],
      message: holds ? '' : message,
    },
    observedGeneration: object.metadata.generation,
    lastTransitionTime: new Date().toISOString(),
  });
  const available: [string, string] = ['Available', 'NotAvailable'];
  const planes = running ? 1 : 0;
  // A real control plane of one machine loses its quorum while a second one joins it.
  const isPlaneAvailable = running === version;
  const workerVersions = [...Map.groupBy(nodes, node => versionOf(node.version))].map(
    ([each, { length }]) => ({ version: each, replicas: length }),
  );
  return {
    observedGeneration: object.metadata.generation,
    phase: cluster ? 'Provisioned' : 'Provisioning',
    conditions: [
      condition(
        'TopologyReconciled',
        !failure && !isUpgrading,
        ['ReconcileSucceeded', failure ? 'ReconcileFailed' : 'ClusterUpgrading'],
        failure ?? `Cluster is upgrading to ${version}`,
      ),
      condition(
        'InfrastructureReady',
        Boolean(cluster),
        ['Ready', 'NotReady'],
        'Starting its machine',
      ),
      condition('ControlPlaneInitialized', Boolean(cluster), ['Initialized', 'NotInitialized']),
      condition('ControlPlaneAvailable', isPlaneAvailable, available),
      condition('WorkersAvailable', hasWorkers, available),
      condition('RollingOut', isUpgrading, ['RollingOut', 'NotRollingOut']),
      condition('Available', isPlaneAvailable && hasWorkers, available),
    ],
    controlPlane: {
      ...{
        desiredReplicas: controlPlane?.replicas ?? 1,
        replicas: planes,
        availableReplicas: planes,
      },
      upToDateReplicas: running === version ? 1 : 0,
      versions: running ? [{ version: running, replicas: 1 }] : undefined,
    },
    workers: {
      desiredReplicas,
      replicas: nodes.length,
      availableReplicas: nodes.length,
      // Workers count as up to date until the control plane has the new version.
      upToDateReplicas: isPlaneAvailable ? upToDateReplicas : nodes.length,
      versions: nodes.length ? workerVersions : undefined,
    },
  };
}

/** A stand-in for Cluster API: the control plane first, and then one new machine for each old one. */
export async function reconcileCapiCluster(
  object: CapiCluster,
  { lab, kube }: Surroundings,
): Promise<void> {
  const { metadata, spec } = object;
  const { name } = metadata;
  let cluster: LabCluster | undefined;
  const report = async (failure?: string) =>
    kube.apply(
      { ...nameOf(object), status: await statusOf(object, cluster, failure) },
      MANAGER,
      'status',
    );

  try {
    refuseOwnCluster(name);
    cluster = lab.clusters.find(each => each.name === name);
    if ((spec.topology.controlPlane?.replicas ?? 1) !== 1)
      throw new Error('A control plane of the lab has one machine');
    const version = programsOf(spec.topology.version);
    const wanted = wantedNodes(object);
    await report();
    const made = (cluster ??= await lab.addCluster({
      ...{ name, version, nodes: [] },
      podCidr: spec.clusterNetwork.pods.cidrBlocks[0],
      serviceCidr: spec.clusterNetwork.services.cidrBlocks[0],
      kubeProxy: variableOf(object, 'kubeProxy') === 'nftables' ? 'nftables' : 'iptables',
    }));
    await writeSecret(kube, object, `${name}-kubeconfig`, { value: made.kubeconfig() });
    await lab.setVersion(name, version);

    const isWanted = (node: { name: string; version?: string }) =>
      wanted.some(each => each.name === node.name && each.version === node.version);
    for (const node of wanted) {
      const present = made.nodes.find(each => each.name === node.name);
      if (present && isWanted(present)) continue;
      await report();
      if (present) await lab.removeNode(name, node.name);
      await lab.addNode(name, node);
      const old = made.nodes.find(each => !wanted.some(other => other.name === each.name));
      if (old) await lab.removeNode(name, old.name);
    }
    for (const node of made.nodes.filter(each => !isWanted(each)))
      await lab.removeNode(name, node.name);
    await report();
  } catch (error) {
    await report(messageOf(error));
    throw error;
  }
}
