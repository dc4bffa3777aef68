import { compareMinors, inRegistry, Step } from '@atoll/backstage-plugin-atoll-common';
import { ClusterRequest, ProviderState } from '@atoll/backstage-plugin-atoll-node';
import { KubeObject, kubeType, Manifest, Pod } from '@atoll/kube';
import { engineObject, Handover } from '../engines/engineObjects';

const DEFAULT_REPLICAS = 2;
export const konnectivityNodePort = (port: number) => port + 1;
const KONNECTIVITY_PORT = 8132;

/**
 * A Service leads to a stopping pod until kube-proxy has caught up, in about a second. The delay is
 * short because Konnectivity, in the same pod, stops at once.
 */
const API_SERVER_ARGS = ['--shutdown-delay-duration=3s'];

export interface TenantControlPlane extends KubeObject {
  status?: {
    observedGeneration?: number;
    controlPlaneEndpoint?: string;
    kubeconfig?: { admin?: { secretName?: string } };
    kubernetesResources?: {
      version?: { status?: string; version?: string };
      deployment?: { replicas?: number; readyReplicas?: number; updatedReplicas?: number };
    };
  };
}

export const tenantType = kubeType<TenantControlPlane>(
  'kamaji.clastix.io/v1alpha1',
  'TenantControlPlane',
);

/** The Secrets beside a control plane are its keys, so each has a namespace of its own. */
export const namespaceOf = (name: string) => `atoll-hosted-${name}`;

/**
 * Kamaji gives every cluster the kubelet defaults of the Kubernetes that it was built with. A kubelet
 * before 1.35 does not start with the first two, and by its own default runs on cgroup v1.
 */
const BEFORE_1_35 = {
  crashLoopBackOff: {},
  imagePullCredentialsVerificationPolicy: '',
  failCgroupV1: false,
};

/** `add` replaces a field too, and unlike `remove` works on a Kamaji that lacks it. */
function kubeletOf(version: string, cgroupDriver?: string) {
  const patches = Object.entries({
    ...(compareMinors(version, '1.35') < 0 && BEFORE_1_35),
    ...(cgroupDriver && { cgroupDriver }),
  }).map(([field, value]) => ({ op: 'add', path: `/${field}`, value }));
  return patches.length ? { configurationJSONPatches: patches } : {};
}

export function tenantManifest({
  name,
  provision,
  podCidrs,
  serviceCidrs,
  images,
}: ClusterRequest): Manifest {
  const {
    replicas = DEFAULT_REPLICAS,
    dataStore,
    serviceType = 'LoadBalancer',
    address,
    port,
    serviceAnnotations: annotations,
    certSANs,
    cgroupDriver,
  } = provision.controlPlane ?? {};
  const registry = images?.registry;
  const proxy = (part: string) =>
    registry && { image: inRegistry(`kas-network-proxy/proxy-${part}`, registry) };

  return engineObject(
    tenantType,
    {
      namespace: namespaceOf(name),
      name,
      labels: provision.labels,
      annotations: provision.annotations,
    },
    {
      dataStore,
      controlPlane: {
        deployment: {
          replicas,
          extraArgs: { apiServer: API_SERVER_ARGS },
          ...(registry && { registrySettings: { registry } }),
        },
        service: { serviceType, ...(annotations && { additionalMetadata: { annotations } }) },
      },
      kubernetes: {
        version: provision.version,
        // Without it, a kubelet may change other Nodes. The API server adds its default plugins, which are Kamaji's too.
        admissionControllers: ['NodeRestriction'],
        kubelet: kubeletOf(provision.version, cgroupDriver),
      },
      // Every version of Kamaji knows the singular fields.
      networkProfile: {
        podCidr: podCidrs[0],
        serviceCidr: serviceCidrs[0],
        address,
        port,
        certSANs,
      },
      addons: {
        coreDNS: registry ? { imageRepository: `${registry}/coredns` } : {},
        kubeProxy: registry ? { imageRepository: registry } : {},
        konnectivity: {
          // Kamaji uses it as the node port too, so it must be in that range, and free.
          server: {
            port:
              serviceType === 'NodePort' && port ? konnectivityNodePort(port) : KONNECTIVITY_PORT,
            ...proxy('server'),
          },
          ...(registry && { agent: proxy('agent') }),
        },
      },
    },
  );
}

const STATES: Record<string, string | undefined> = {
  Provisioning: 'Kamaji is making its certificates, storage and pods',
  CertificateAuthorityRotating: 'Kamaji is replacing its certificate authority',
  Migrating: 'Kamaji is moving it to another datastore',
  NotReady: 'Its pods are not ready',
  Unknown: 'Kamaji is replacing its pods',
  Sleeping: 'It has been scaled to nothing',
  WriteLimited: 'Kamaji has blocked writes to it',
};

export const isRunning = (tenant?: TenantControlPlane) =>
  tenant?.status?.kubernetesResources?.version?.status === 'Ready';

/** Kamaji's status does not say why a pod fails, such as for an image that cannot be pulled. */
function stuckContainer(pods: Pod[]): { reason: string; message: string } | undefined {
  const stuck = pods
    .flatMap(pod => pod.status?.containerStatuses ?? [])
    .find(({ state }) => /BackOff|Err/.test(state?.waiting?.reason ?? ''));
  const reason = stuck?.state?.waiting?.reason ?? '';
  return stuck && { reason, message: `${stuck.name} cannot start from ${stuck.image}: ${reason}` };
}

export function tenantSteps(
  { provision }: ClusterRequest,
  { step, live, isCurrent, isRefused }: Handover<TenantControlPlane>,
  pods: Pod[],
): ProviderState {
  const { observedGeneration, controlPlaneEndpoint, kubernetesResources } = live?.status ?? {};
  const { version: { status = 'Provisioning', version } = {}, deployment = {} } =
    kubernetesResources ?? {};
  const { replicas = 0, readyReplicas = 0, updatedReplicas = 0 } = deployment;
  const wanted = provision.controlPlane?.replicas ?? DEFAULT_REPLICAS;

  const stuck = stuckContainer(pods);

  function problem() {
    if (stuck) return stuck.message;
    if (status === 'Upgrading' || (version && version !== provision.version))
      return `Upgrading to ${provision.version}`;
    if (status !== 'Ready') return STATES[status] ?? `Kamaji reports ${status}`;
    const current = Math.min(readyReplicas, updatedReplicas);
    if (current !== wanted || replicas !== wanted)
      return `${current} pods are ready, and ${wanted} wanted`;
    return (observedGeneration ?? live?.metadata.generation) === live?.metadata.generation
      ? undefined
      : 'Waiting for Kamaji';
  }

  const next = (name: string, after: boolean, message?: string): Step =>
    after ? { name, state: message ? 'Running' : 'Done', message } : { name, state: 'Waiting' };
  const needsBalancer = (provision.controlPlane?.serviceType ?? 'LoadBalancer') === 'LoadBalancer';
  const noAddress = `Waiting for Kamaji, and for its Service to get an address${needsBalancer ? '. Without a load balancer there, make the cluster with NodePort' : ''}`;
  const running = next(
    'Run the control plane',
    isCurrent && Boolean(controlPlaneEndpoint),
    problem(),
  );
  // A container may crash while the others start, but a missing image needs a person.
  if (running.state === 'Running' && stuck?.reason === 'ImagePullBackOff') running.state = 'Failed';
  return {
    steps: [
      step,
      next('Get an address', isCurrent, controlPlaneEndpoint ? undefined : noAddress),
      running,
    ],
    isRefused,
    hasControlPlane: isRunning(live),
    isAvailable: isRunning(live),
  };
}
