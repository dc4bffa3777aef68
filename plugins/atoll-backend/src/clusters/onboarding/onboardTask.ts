import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { HUB_ACTOR, StoreTransaction } from '../../store/StoreTransaction';
import { onboardCluster, OnboardingParts } from './onboardCluster';
import { Preflight } from './Preflight';
import { readKubeconfig } from './readKubeconfig';

/** A new address or load balancer often needs a while. */
const RETRY_MS = 2_000;

export type OnboardTask = ClusterTask<{ uid: string; kubeconfig: string }, { problem?: string }>;

/** Makes Atoll's account on a workload cluster, with the kubeconfig that its engine has made. */
export const onboardTask = (parts: OnboardingParts): OnboardTask => ({
  name: 'onboard',
  async run({ uid, kubeconfig }, { cluster: name }) {
    if ((await parts.store.get(clusterKind, { name }))?.status.identity) return { output: {} };
    // It may have been deleted meanwhile, and would now come back as a third-party cluster.
    async function alsoWrite(transaction: StoreTransaction) {
      const stored = await transaction.get(clusterKind, { name });
      if (stored?.metadata.uid !== uid) throw new ConflictError('It is gone');
    }
    try {
      const preflight = new Preflight();
      const connection = readKubeconfig(kubeconfig, undefined, preflight);
      await onboardCluster(
        parts,
        { name, connection, actor: HUB_ACTOR, mode: 'imported', alsoWrite },
        preflight,
      );
      return { output: {} };
    } catch (error) {
      return { output: { problem: messageOf(error) }, requeueAfterMs: RETRY_MS };
    }
  },
});
