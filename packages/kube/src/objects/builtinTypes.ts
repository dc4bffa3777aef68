import { isIPv4 } from 'node:net';
import type {
  V1ConfigMap,
  V1DaemonSet,
  V1Deployment,
  V1EndpointSlice,
  V1Node,
  V1Pod,
  V1ResourceQuota,
  V1RoleBinding,
  V1Secret,
  V1Service,
  V1StatefulSet,
} from '@kubernetes/client-node';
import { KubeObject, kubeType } from './KubeObject';

type Plain<T> = KubeObject & Omit<T, keyof KubeObject>;

export type ConfigMap = Plain<V1ConfigMap>;
export type DaemonSet = Plain<V1DaemonSet>;
export type Deployment = Plain<V1Deployment>;
export type EndpointSlice = Plain<V1EndpointSlice>;
export type KubeNode = Plain<V1Node>;
export type Pod = Plain<V1Pod>;
export type ResourceQuota = Plain<V1ResourceQuota>;
export type RoleBinding = Plain<V1RoleBinding>;
export type Secret = Plain<V1Secret>;
export type Service = Plain<V1Service>;
export type StatefulSet = Plain<V1StatefulSet>;

export interface Lease extends KubeObject {
  spec: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    leaseTransitions?: number;
    renewTime?: string;
  };
}

export interface ServiceCidr extends KubeObject {
  spec: { cidrs: string[] };
}

export const builtinTypes = {
  configMap: kubeType<ConfigMap>('v1', 'ConfigMap'),
  daemonSet: kubeType<DaemonSet>('apps/v1', 'DaemonSet'),
  deployment: kubeType<Deployment>('apps/v1', 'Deployment'),
  endpointSlice: kubeType<EndpointSlice>('discovery.k8s.io/v1', 'EndpointSlice'),
  lease: kubeType<Lease>('coordination.k8s.io/v1', 'Lease'),
  namespace: kubeType('v1', 'Namespace'),
  node: kubeType<KubeNode>('v1', 'Node'),
  pod: kubeType<Pod>('v1', 'Pod'),
  resourceQuota: kubeType<ResourceQuota>('v1', 'ResourceQuota'),
  clusterRoleBinding: kubeType<KubeObject>('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding'),
  roleBinding: kubeType<RoleBinding>('rbac.authorization.k8s.io/v1', 'RoleBinding'),
  secret: kubeType<Secret>('v1', 'Secret'),
  service: kubeType<Service>('v1', 'Service'),
  serviceCidr: kubeType<ServiceCidr>('networking.k8s.io/v1', 'ServiceCIDR'),
  statefulSet: kubeType<StatefulSet>('apps/v1', 'StatefulSet'),
};

/** A node's IPv4 address of that type. */
export function addressOfNode({ status }: KubeNode, type = 'InternalIP'): string | undefined {
  return status?.addresses?.find(each => each.type === type && isIPv4(each.address))?.address;
}

/** One entry of a Secret, as text. */
export function readSecretKey(secret: Secret | undefined, key: string): string | undefined {
  const encoded = secret?.data?.[key];
  return encoded ? Buffer.from(encoded, 'base64').toString() : undefined;
}

const saysReady = ({ status }: KubeNode | Pod) =>
  Boolean(status?.conditions?.some(each => each.type === 'Ready' && each.status === 'True'));

export const isNodeReady = (node: KubeNode) => saysReady(node);
export const isPodReady = (pod: Pod) => saysReady(pod);
