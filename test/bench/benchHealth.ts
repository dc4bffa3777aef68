import { setTimeout as delay } from 'node:timers/promises';
import { clusterKind, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { Lab, Portal, untilReady } from '../lab';
import { timeUntil } from './timeUntil';

/** After a healing, these put the next cut at different points of the hub's probe cycle. */
const OFFSETS_MS = [0, 2_500, 5_000, 7_500];

export async function benchHealth(lab: Lab, portal: Portal): Promise<Record<string, number[]>> {
  if (lab.mode !== 'full') return {};
  const hub = await portal.client('admin');

  async function measure(name: string) {
    const samples = [];
    const isUnreachable = async () =>
      readyCondition(await hub.get(clusterKind, { name }))?.reason === 'Unreachable';
    for (const offset of OFFSETS_MS) {
      await delay(offset);
      samples.push(await timeUntil(() => lab.cluster(name).partition(), isUnreachable, 100));
      await lab.cluster(name).heal();
      await untilReady(hub, clusterKind, { name });
    }
    return samples;
  }
  const [imported, registered] = await Promise.all([measure('west'), measure('edge')]);
  return {
    'Imported cluster cut off, until unreachable': imported,
    'Registered cluster cut off, until unreachable': registered,
  };
}
