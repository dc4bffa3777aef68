import { Cluster, refuse, WorkerJoin } from '@atoll/backstage-plugin-atoll-common';
import {
  ActionContext,
  notReady,
  Precheck,
  ReconcileContext,
  ReconcileResult,
  RequestContext,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { Hub } from '../Hub';
import { HUB_ACTOR } from '../reconcile/TrackedResources';
import { judgeVersion } from './judgeVersion';
import { onboardCluster } from './onboarding/onboardCluster';
import { Preflight } from './onboarding/Preflight';
import { readKubeconfig } from './onboarding/readKubeconfig';

const NO_MODULE =
  'hub cannot make clusters. Add @atoll/backstage-plugin-atoll-backend-module-lifecycle to its backend';

export async function precheckWorkload(
  { provisioner, config }: Hub,
  write: Write<Cluster['spec'], Cluster['status']>,
  context: RequestContext,
): Promise<Precheck<Cluster['status']>> {
  if (!provisioner) refuse('spec.role', `this ${NO_MODULE}`);
  const version = write.input.spec.provision?.version;
  const verdict = version ? judgeVersion(version, config.versions) : undefined;
  const isNew = version !== write.previous?.spec.provision?.version;
  if (isNew && verdict?.standing === 'outside') {
    refuse('spec.provision.version', `${verdict.message}, which atoll.clusters.versions sets`);
  }
  const precheck = await provisioner.precheck(write, context);
  return verdict?.standing === 'untested'
    ? { ...precheck, warnings: [verdict.message, ...(precheck.warnings ?? [])] }
    : precheck;
}

export async function reconcileWorkload(
  hub: Hub,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<ReconcileResult<Cluster['status']>> {
  if (!hub.provisioner) return notReady('ProviderUnknown', `This ${NO_MODULE}`);
  return hub.provisioner.reconcile(cluster, context, async kubeconfig => {
    const preflight = new Preflight();
    const connection = readKubeconfig(kubeconfig, undefined, preflight);
    const { name } = cluster.metadata;
    await onboardCluster(
      hub,
      {
        ...{ name, connection, actor: HUB_ACTOR, mode: 'imported' },
        async alsoWrite(transaction) {
          // It may have been deleted meanwhile, and would now come back as a third-party cluster.
          const stored = await transaction.get(cluster, { name });
          if (stored?.metadata.uid !== cluster.metadata.uid) throw new ConflictError('It is gone');
        },
      },
      preflight,
    );
  });
}

/** The history says who made a command, and never holds it. */
export async function issueWorkerJoin(
  { provisioner }: Hub,
  context: ActionContext<Cluster['spec'], Cluster['status']>,
): Promise<WorkerJoin> {
  if (!provisioner) throw new ConflictError(`This ${NO_MODULE}`);
  const join = await provisioner.joinCommand(context.resource, context);
  return { ...(await context.commit(async () => ({}), `Valid until ${join.expiresAt}`)), ...join };
}
