import {
  Cluster,
  ClusterClass,
  ProviderPlacement,
  Step,
  WorkerJoin,
} from '@atoll/backstage-plugin-atoll-common';
import { createExtensionPoint } from '@backstage/backend-plugin-api';
import { RequestContext } from '../kinds/KindRegistration';
import { ReconcileContext } from '../reconcile/ReconcileContext';

/** A workload cluster's spec, with its version and ranges filled in. */
export interface ClusterRequest {
  name: string;
  provision: NonNullable<Cluster['spec']['provision']> & { version: string };
  /** Both are empty for a cluster that is adopted, which keeps its own. */
  podCidrs: string[];
  serviceCidrs: string[];
  images?: Cluster['spec']['images'];
}

export interface ProviderState {
  /** In plain words. The cluster is as asked when all are done. */
  steps: Step[];
  /** Its API server runs, so Atoll can make its account there. */
  hasControlPlane?: boolean;
  /** It can run workloads, so it can join a cluster set. */
  isAvailable?: boolean;
  /** The engine did not accept the request, so nothing of it has begun. */
  isRefused?: boolean;
}

export interface OfferedClass {
  name: string;
  spec: Omit<ClusterClass['spec'], 'provider'>;
  /** Why it cannot be used now. */
  problem?: string;
}

/**
 * Drives an engine that makes clusters. Atoll itself refuses downgrades and overlapping upgrades,
 * allocates the ranges, onboards the cluster and joins it to its set.
 */
export interface ClusterProvider {
  /** What `spec.provision.provider` calls it. */
  name: string;

  /** It throws to say what the engine lacks. */
  listClasses?(context: RequestContext): Promise<OfferedClass[]>;

  /**
   * Throws to refuse a new cluster or a change, before anything is stored. Only the first answer
   * is kept, as the cluster's `status.placement`.
   */
  check(
    request: ClusterRequest,
    previous: Cluster | undefined,
    context: RequestContext,
  ): Promise<Omit<ProviderPlacement, 'provider'> & { warnings?: string[] }>;

  /**
   * Asks the engine for the cluster, and may be repeated at any time. With a text, it says why the
   * engine's state is not known. What it delivers as `data` or `engine` is deleted with the cluster.
   */
  reconcile(
    request: ClusterRequest,
    cluster: Cluster,
    context: ReconcileContext,
  ): Promise<ProviderState | string>;

  /** A self-contained kubeconfig of an administrator. It is used once, to make Atoll's account. */
  kubeconfig(cluster: Cluster, context: ReconcileContext): Promise<string | undefined>;

  /** For what was not made through `deliver`. Says what it still waits for. */
  destroy?(cluster: Cluster, context: ReconcileContext): Promise<string | undefined>;

  joinCommand?(
    cluster: Cluster,
    context: RequestContext,
  ): Promise<Pick<WorkerJoin, 'command' | 'expiresAt'>>;
}

export interface AtollClusterProvidersExtensionPoint {
  addProvider(provider: ClusterProvider): void;
}

/** The lifecycle module offers this. */
export const atollClusterProvidersExtensionPoint =
  createExtensionPoint<AtollClusterProvidersExtensionPoint>({ id: 'atoll.cluster-providers' });
