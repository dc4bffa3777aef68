import { z } from 'zod';
import {
  asText,
  dnsLabel,
  dottedName,
  labelValue,
  objectAnnotations,
  objectLabels,
  qualifiedKey,
  text,
  uniqueList,
} from '../resources/fields';

const replicas = z.int().min(0).max(5000);

export const infrastructureSchema = z.enum(['ipi', 'upi']);

const taint = z.strictObject(
  {
    key: qualifiedKey,
    value: labelValue.optional(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
  },
  {
    error: ({ code }) =>
      code === 'invalid_type' ? 'must be like { key: gpu, effect: NoSchedule }' : undefined,
  },
);

const autoscale = z
  .strictObject({ min: replicas, max: replicas.min(1) })
  .refine(({ min, max }) => min <= max, { path: ['max'], error: 'must be at least min' });

const workerPoolSchema = z
  .strictObject({
    name: dottedName.refine(name => name.length <= 63, 'must be at most 63 characters'),
    replicas: replicas.optional(),
    /** Leaves the pool's size to the Cluster Autoscaler, within these bounds. */
    autoscale: autoscale.optional(),
    /** One of the ClusterClass's worker classes. Default: the one that it has, the only one, or the one of this name. */
    class: z.string().max(256).optional(),
    /** For its nodes. */
    labels: objectLabels.optional(),
    taints: uniqueList(taint, 64, ({ key, effect }) => `${key}:${effect}`).optional(),
    failureDomain: text(256).optional(),
    /** Whether Atoll picks the mesh's gateways from this pool. Default: yes, unless another pool says so. */
    gateway: z.boolean().optional(),
  })
  .refine(pool => pool.replicas !== undefined || pool.autoscale, {
    path: ['replicas'],
    error: 'is required, unless the pool has autoscale',
  })
  .refine(pool => pool.replicas === undefined || !pool.autoscale, {
    path: ['replicas'],
    error: 'must be left out with autoscale, since the autoscaler then sets it',
  });

const controlPlane = z.strictObject({
  type: z.enum(['dedicated', 'hosted']).optional(),
  replicas: replicas.min(1).optional(),
  /** Where a hosted control plane runs. Default: the global cluster. */
  managementCluster: dnsLabel().optional(),
  dataStore: dottedName.optional(),
  serviceType: z.enum(['LoadBalancer', 'NodePort', 'ClusterIP']).optional(),
  /** Where the hub and the workers reach a hosted control plane, unless a load balancer says so. */
  address: z.ipv4({ error: 'must be an IPv4 address' }).optional(),
  port: z.int().min(1).max(65535).optional(),
  /** For a hosted control plane's Service, such as to ask for an internal load balancer. */
  serviceAnnotations: objectAnnotations.optional(),
  /** More names and addresses for a hosted API server's certificate. */
  certSANs: z.array(dottedName).max(50).optional(),
  /** For the kubelets of a hosted control plane. Default: `systemd`. */
  cgroupDriver: z.enum(['systemd', 'cgroupfs']).optional(),
});

export const kubernetesVersion = asText(
  z
    .string()
    .regex(/^v?\d+\.\d+\.\d+([-+][\w.+-]{1,64})?$/, 'must be a whole version, such as v1.34.3')
    .overwrite(typed => typed.replace(/^v?/, 'v')),
);

/** How a workload cluster is made. */
export const provisionSchema = z.strictObject({
  /** Default: `kamaji` for a hosted control plane, else `cluster-api`. */
  provider: dnsLabel().optional(),
  class: dottedName.optional(),
  /** Needed only if several namespaces have a class of that name. */
  classNamespace: dnsLabel().optional(),
  version: kubernetesVersion.optional(),
  /** Takes over the engine's cluster of this name in that namespace, and makes none. */
  adopt: z.strictObject({ namespace: dnsLabel() }).optional(),
  /** For the engine's object. Add-on controllers select clusters by these. */
  labels: objectLabels.optional(),
  annotations: objectAnnotations.optional(),
  controlPlane: controlPlane.optional(),
  workers: uniqueList(workerPoolSchema, 100, pool => pool.name).optional(),
  variables: z.record(z.string().max(256), z.json()).optional(),
  /** The cluster set that it joins once it is available. */
  clusterSet: dnsLabel().optional(),
});

/** Settled when a workload cluster is asked for. */
export const placementSchema = z.object({
  provider: z.string(),
  infrastructure: infrastructureSchema,
  /** Where the provider's objects for it are. */
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  /** The class's variable that lists prepared machines. */
  machinesVariable: z.string().optional(),
  /** Of the engine's object, if that was there before. */
  adoptedUid: z.string().optional(),
});

export const stepSchema = z.object({
  name: z.string(),
  state: z.enum(['Waiting', 'Running', 'Done', 'Failed']),
  message: z.string().optional(),
});

export type Provision = z.infer<typeof provisionSchema>;
export type WorkerPool = z.infer<typeof workerPoolSchema>;
export type ProviderPlacement = z.infer<typeof placementSchema>;

/** An item of the global cluster's view `adoptable`. */
export interface AdoptableCluster {
  name: string;
  namespace: string;
  /** Describes it as it is. Its variables stay with the engine. */
  provision?: Provision;
  /** Why it cannot be adopted. */
  problem?: string;
}

export type Step = z.infer<typeof stepSchema>;
