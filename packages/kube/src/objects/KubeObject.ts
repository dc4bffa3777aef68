export interface KubeMetadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  finalizers?: string[];
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  /** Only on an object that was read by name. */
  managedFields?: { manager: string; time?: string; subresource?: string; fieldsV1?: object }[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid: string }[];
}

/** A Kubernetes object as plain JSON. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: KubeMetadata;
}

/** An object to write, with whatever fields its kind has. */
export type Manifest = KubeObject & Record<string, unknown>;

/** Names a kind, and carries the TypeScript type of its objects. */
export interface KubeType<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  /** Never set. It only holds `T`. */
  readonly $object?: T;
}

export interface KubeCondition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
  lastTransitionTime: string;
  observedGeneration?: number;
}

export function kubeType<T extends KubeObject>(apiVersion: string, kind: string): KubeType<T> {
  return { apiVersion, kind };
}

/** `Kind namespace/name`: unique within a cluster, and fit for a message. */
export function describeObject({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
}
