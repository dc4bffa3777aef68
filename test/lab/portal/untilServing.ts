import { clusterSetKind, isReady, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { Lab } from '../Lab';
import { waitFor } from '../processes/waitFor';
import { Portal } from './Portal';

/** People may have broken their lab on purpose, so a mesh that stays down is only reported. */
export async function untilServing(
  portal: Portal,
  lab: Lab | undefined,
  log: (text: string) => void,
) {
  if (lab?.mode !== 'full') return;
  const admin = await portal.client('admin');
  const check = async () => {
    const waiting = (await admin.list(clusterSetKind)).find(set => !isReady(set));
    if (waiting) throw new Error(readyCondition(waiting)?.message);
    return true;
  };
  await waitFor('the mesh', check, { timeoutMs: 40_000 }).catch((error: unknown) =>
    log(messageOf(error)),
  );
}
