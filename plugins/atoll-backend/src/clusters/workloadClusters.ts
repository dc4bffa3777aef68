import { Cluster, refuse, WorkerJoin } from '@atoll/backstage-plugin-atoll-common';
import {
  ActionContext,
  notReady,
  Precheck,
  Provisioner,
  ReconcileContext,
  ReconcileResult,
  RequestContext,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { cloneDeepWith } from 'lodash';
import { SecretStore } from '../credentials/SecretStore';
import { WriteHolds } from '../recovery/WriteHolds';
import { variablesOf, withVariables } from '../values/classVariables';
import { redact, referencesIn, revealSome } from '../values/secretValues';
import { takeSecretsOut } from '../values/takeSecretsOut';
import { withSecrets } from '../values/withSecrets';
import { judgeVersion } from './judgeVersion';
import { OnboardTask } from './onboarding/onboardTask';
import { ClusterConfig } from './readClusterConfig';

export interface WorkloadParts {
  secrets: SecretStore;
  config: ClusterConfig;
  /** Missing without the lifecycle module. */
  provisioner?: Provisioner;
}

const NO_MODULE =
  'hub cannot make clusters. Add @atoll/backstage-plugin-atoll-backend-module-lifecycle to its backend';

const secretsOf = (store: SecretStore, cluster?: Cluster) =>
  store.read([...referencesIn(variablesOf(cluster)).values()]);

/** The provider sees a class's secret variables, and the store only their references. */
export async function precheckWorkload(
  { provisioner, config, secrets: store }: WorkloadParts,
  write: Write<Cluster['spec'], Cluster['status']>,
  context: RequestContext,
): Promise<Precheck<Cluster['status'], Cluster['spec']>> {
  if (!provisioner) refuse('spec.role', `this ${NO_MODULE}`);
  const version = write.input.spec.provision?.version;
  const verdict = version ? judgeVersion(version, config.versions) : undefined;
  const isNew = version !== write.previous?.spec.provision?.version;
  if (isNew && verdict?.standing === 'outside') {
    refuse('spec.provision.version', `${verdict.message}, which atoll.clusters.versions sets`);
  }
  const { input, previous } = write;
  const before = variablesOf(previous);
  const given = { values: variablesOf(input) };
  const { spec, secrets } = await takeSecretsOut(store, given, { previous: before });
  const known =
    previous && withVariables(previous, revealSome(before, await secretsOf(store, previous)));
  const precheck = {
    ...(await withSecrets(
      store,
      spec.values,
      values =>
        provisioner.precheck({ input: withVariables(input, values), previous: known }, context),
      secrets,
    )),
    spec: withVariables(input, spec.values).spec,
    secrets,
  };
  return verdict?.standing === 'untested'
    ? { ...precheck, warnings: [verdict.message, ...(precheck.warnings ?? [])] }
    : precheck;
}

export async function reconcileWorkload(
  parts: WorkloadParts,
  onboard: OnboardTask,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<ReconcileResult<Cluster['status']>> {
  const { provisioner } = parts;
  if (!provisioner) return notReady('ProviderUnknown', `This ${NO_MODULE}`);
  const result = await withSecrets(parts.secrets, variablesOf(cluster), values =>
    provisioner.reconcile(
      withVariables(cluster, values),
      context,
      kubeconfig =>
        context.ask(cluster.metadata.name, onboard, { uid: cluster.metadata.uid, kubeconfig })
          .output?.problem,
    ),
  );
  // An engine quotes the variables that it refuses.
  const secrets = await secretsOf(parts.secrets, cluster);
  return cloneDeepWith(result, (value: unknown, key) =>
    typeof value === 'string' && (key === 'message' || key === 'description')
      ? redact(value, secrets)
      : undefined,
  ) as typeof result;
}

/** The history says who made a command, and never contains it. */
export async function issueWorkerJoin(
  { provisioner, holds }: WorkloadParts & { holds: WriteHolds },
  context: ActionContext<Cluster['spec'], Cluster['status']>,
): Promise<WorkerJoin> {
  if (!provisioner) throw new ConflictError(`This ${NO_MODULE}`);
  const join = await provisioner.joinCommand(context.resource, {
    ...context,
    async client(cluster) {
      const client = await context.client(cluster);
      await holds.admit(cluster, client);
      return client;
    },
  });
  return { ...(await context.commit(async () => ({}), `Valid until ${join.expiresAt}`)), ...join };
}
