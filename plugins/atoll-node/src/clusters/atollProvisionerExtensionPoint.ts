import { Cluster, WorkerJoin } from '@atoll/backstage-plugin-atoll-common';
import { createExtensionPoint } from '@backstage/backend-plugin-api';
import { Precheck, ReconcileResult, RequestContext, Write } from '../kinds/KindRegistration';
import { ReconcileContext } from '../reconcile/ReconcileContext';

/** The part of the kind Cluster that is particular to workload clusters. */
export interface Provisioner {
  precheck(
    write: Write<Cluster['spec'], Cluster['status']>,
    context: RequestContext,
  ): Promise<Precheck<Cluster['status']>>;
  /** `onboard` makes Atoll's account with a kubeconfig, as an import does, and says why it has not yet. */
  reconcile(
    cluster: Cluster,
    context: ReconcileContext,
    onboard: (kubeconfig: string) => string | undefined,
  ): Promise<ReconcileResult<Cluster['status']>>;
  /** Says what it still waits for. */
  destroy(cluster: Cluster, context: ReconcileContext): Promise<string | undefined>;
  joinCommand(
    cluster: Cluster,
    context: RequestContext,
  ): Promise<Pick<WorkerJoin, 'command' | 'expiresAt'>>;
}

export interface AtollProvisionerExtensionPoint {
  setProvisioner(provisioner: Provisioner): void;
}

/** For the lifecycle module. To add an engine, use `atollClusterProvidersExtensionPoint`. */
export const atollProvisionerExtensionPoint = createExtensionPoint<AtollProvisionerExtensionPoint>({
  id: 'atoll.provisioner',
});
