import {
  clusterKind,
  importClusterSchema,
  ImportResult,
  parseInput,
  refuse,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { Access } from '../../access/Access';
import { onboardCluster, OnboardingParts } from './onboardCluster';
import { Preflight } from './Preflight';
import { readKubeconfig } from './readKubeconfig';
import { confirmReplacement } from './replaceCluster';

/** The hub dials the address that is given, so only platform admins may give one. */
export async function importCluster(
  parts: OnboardingParts,
  access: Access,
  body: unknown,
  { dryRun, confirm }: WriteOptions,
): Promise<ImportResult> {
  if (access.caller.platformRole !== 'admin') {
    throw new NotAllowedError('Only platform admins may import a cluster');
  }
  const { name, role, owner, images, kubeconfig, context, inspected, ...given } = parseInput(
    importClusterSchema,
    body,
  );
  await access.require(clusterKind, 'create', { metadata: { name } });
  if (inspected && !dryRun) refuse('inspected', 'counts only in a dry run');
  if (kubeconfig && given.connection) refuse('connection', 'cannot go with a kubeconfig');

  const known = await parts.store.get(clusterKind, { name });
  if (known?.spec.role === 'workload' && !known.status.identity) {
    refuse('name', `${name} is a workload cluster that is still being made`);
  }

  const warning =
    given.replace && known?.status.identity && confirmReplacement(name, { dryRun, confirm });
  const preflight = new Preflight();
  const connection = kubeconfig ? readKubeconfig(kubeconfig, context, preflight) : given.connection;
  if (!connection) refuse('kubeconfig', 'is required, unless there is a connection');
  const result = await onboardCluster(
    parts,
    {
      name,
      actor: access.caller.ref,
      mode: 'imported',
      connection,
      spec: { role, owner, images },
      inspected,
      dryRun,
      replaces: Boolean(warning),
      alsoWrite: transaction => parts.connectors.forget(name, transaction),
    },
    preflight,
  );
  return { ...result, destroys: warning ? [warning] : undefined };
}
