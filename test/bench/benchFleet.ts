import { setTimeout as delay } from 'node:timers/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import mapKeys from 'lodash/mapKeys.js';
import range from 'lodash/range.js';
import { waitFor } from '../lab';
import { fillFleet, simulatedName, untilInCatalog } from './fleet/fillFleet';
import { measureIdle, measureRestart, untilCalm } from './fleet/measureRest';
import { measureReplicas } from './fleet/measureReplicas';
import { measureUse } from './fleet/measureUse';
import { describeFigures } from './summarize';
import { openFleet } from './fleet/openFleet';

async function whileHanging(fleet, measure) {
  const { size, simulated, admin } = fleet;
  const hang = range(0, size, 10).map(simulatedName);
  const unready = async () =>
    (await admin.page(clusterKind, { filter: ['ready=no'], limit: 0 })).total;
  await simulated.control({ hang });
  await waitFor('the hang', async () => (await unready()) >= hang.length, { timeoutMs: 600_000 });
  const figures = await measure();
  await simulated.control({ hang: [] });
  await waitFor('the end of the hang', async () => !(await unready()), { timeoutMs: 600_000 });
  await untilCalm(fleet.portal);
  return mapKeys(figures, (_, what) => `${what}, with ${hang.length} clusters hanging`);
}

/** The real portal on PostgreSQL, with `size` simulated clusters and two real ones. */
export const benchFleet = size => async parent => {
  await using cleanUp = new AsyncDisposableStack();
  const fleet = { ...(await openFleet(parent, cleanUp)), size };
  await fillFleet(fleet, size);
  await untilInCatalog(fleet);
  await untilCalm(fleet.portal);
  const figures = {};
  for (const measure of [
    measureRestart,
    // V8 gives memory back a little after the work has ended.
    () => delay(30_000).then(() => measureIdle(fleet)),
    () => measureUse(fleet, 'calm'),
    () =>
      whileHanging(fleet, async () => ({
        ...(await measureUse(fleet, 'rough')),
        ...(await delay(10_000).then(() => measureIdle(fleet))),
      })),
    measureReplicas,
  ]) {
    const measured = await measure(fleet);
    fleet.log(describeFigures(measured));
    Object.assign(figures, measured);
  }
  return figures;
};
