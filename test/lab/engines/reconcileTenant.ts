import { KubeObject, kubeType } from '@atoll/kube';
import { KAMAJI } from './engineCrds';
import { programsOf } from './labClasses';
import { MANAGER, nameOf, refuseOwnCluster, Surroundings, writeSecret } from './StandIn';

interface Tenant extends KubeObject {
  spec: {
    controlPlane: { deployment: { replicas: number } };
    kubernetes: { version: string };
    networkProfile: { podCidr: string; serviceCidr: string };
  };
  status?: { kubernetesResources?: { version?: { version?: string } } };
}

export const tenantType = kubeType<Tenant>(KAMAJI, 'TenantControlPlane');

/** A stand-in for Kamaji. One real API server answers for however many replicas are asked for. */
export async function reconcileTenant(tenant: Tenant, { lab, kube }: Surroundings): Promise<void> {
  const { metadata, spec } = tenant;
  const { name, namespace, generation: observedGeneration } = metadata;
  const { version } = spec.kubernetes;
  const before = tenant.status?.kubernetesResources?.version?.version;
  const report = (status: object) => kube.apply({ ...nameOf(tenant), status }, MANAGER, 'status');

  refuseOwnCluster(name);
  const programs = programsOf(version);
  if (before !== version) {
    const state = { status: before ? 'Upgrading' : 'Provisioning', version: before };
    await report({
      ...tenant.status,
      kubernetesResources: { ...tenant.status?.kubernetesResources, version: state },
    });
  }
  const { podCidr, serviceCidr } = spec.networkProfile;
  const cluster =
    lab.clusters.find(each => each.name === name) ??
    (await lab.addCluster({ name, podCidr, serviceCidr, version: programs, nodes: [] }));
  await lab.setVersion(name, programs);

  const secretName = `${name}-admin-kubeconfig`;
  await writeSecret(kube, tenant, secretName, {
    'admin.conf': cluster.kubeconfig(),
    'super-admin.conf': cluster.kubeconfig(),
  });
  const { replicas } = spec.controlPlane.deployment;
  const deployment = {
    name,
    namespace,
    selector: `kamaji.clastix.io/name=${name}`,
    replicas,
    readyReplicas: replicas,
    updatedReplicas: replicas,
  };
  await report({
    observedGeneration,
    controlPlaneEndpoint: new URL(cluster.server).host,
    kubeconfig: { admin: { secretName } },
    kubernetesResources: { version: { status: 'Ready', version }, deployment },
  });
}
