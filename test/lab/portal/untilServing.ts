import {
  clusterKind,
  clusterSetKind,
  isReady,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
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
    const all = [...(await admin.list(clusterKind)), ...(await admin.list(clusterSetKind))];
    const waiting = all.find(
      each => !isReady(each) && readyCondition(each)?.reason !== 'AwaitingJoin',
    );
    if (waiting) throw new Error(readyCondition(waiting)?.message);
    return true;
  };
  await waitFor('the clusters and the mesh', check, { timeoutMs: 40_000 }).catch((error: unknown) =>
    log(messageOf(error)),
  );
}
