import { Cluster, compareVersions } from '@atoll/backstage-plugin-atoll-common';
import { readyClient, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, kubeType, messageOf } from '@atoll/kube';
import { DisruptionBudget, drainRisks, removedApiRisks, skewRisks } from './risks';

const MAX_RISKS = 50;
const budgetType = kubeType<DisruptionBudget>('policy/v1', 'PodDisruptionBudget');

/** Asks a cluster what would stall or break on its way to that version. */
export async function findRisks(
  { metadata: { name }, spec, status }: Cluster,
  version: string,
  context: RequestContext,
): Promise<string[]> {
  const reached = status.progress?.version;
  if (!reached || compareVersions(version, reached) <= 0) return [];
  try {
    const client = await readyClient(context, name);
    const metrics = await client.requestText('GET', '/metrics', {
      headers: { accept: 'text/plain' },
    });
    // A hosted control plane's workers are neither drained nor upgraded with it.
    const ofNodes =
      spec.provision?.controlPlane?.type === 'hosted'
        ? skewRisks((await client.list(builtinTypes.node)).items, version)
        : drainRisks((await client.list(budgetType)).items);
    return [...removedApiRisks(metrics, version), ...ofNodes].slice(0, MAX_RISKS);
  } catch (error) {
    return [`the upgrade begins unchecked, since ${name} cannot be read: ${messageOf(error)}`];
  }
}
