import { z } from 'zod';
import { asText, dnsLabel, dottedName, uniqueList } from '../resources/fields';

const replicas = z.int().min(0).max(5000);

export const infrastructureSchema = z.enum(['ipi', 'upi']);

const workerPoolSchema = z.strictObject({
  name: dnsLabel(),
  replicas,
  /** One of the ClusterClass's worker classes. Default: the one of this name, or the only one. */
  class: z.string().max(256).optional(),
  /** Whether Atoll picks the mesh's gateways from this pool. Default: yes, unless another pool says so. */
  gateway: z.boolean().optional(),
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
});

const version = asText(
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
  version: version.optional(),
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
});

export const stepSchema = z.object({
  name: z.string(),
  state: z.enum(['Waiting', 'Running', 'Done', 'Failed']),
  message: z.string().optional(),
});

export type Provision = z.infer<typeof provisionSchema>;
export type WorkerPool = z.infer<typeof workerPoolSchema>;
export type ProviderPlacement = z.infer<typeof placementSchema>;
export type Step = z.infer<typeof stepSchema>;
