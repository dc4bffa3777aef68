import { addClusters } from './fleet/fillFleet';
import { measureIdle, measureRestart, untilCalm } from './fleet/measureRest';
import { openFleet } from './fleet/openFleet';

const SIZES = [1_000, 2_000, 3_000, 4_000, 5_000, 6_000, 7_000];

/** Grows a fleet without exports, and restarts the hub at each size, until that fails. */
export async function benchGrowth(parent) {
  await using cleanUp = new AsyncDisposableStack();
  const first = await openFleet(parent, cleanUp);
  // The catalog has the users by now. It would need an hour for the fleet's entities.
  await first.portal.stop();
  const portal = await first.addReplica({ catalog: { processingInterval: false } });
  await portal.start();
  const fleet = { ...first, portal, admin: portal.admin };

  const figures = {};
  for (const [step, size] of SIZES.entries()) {
    const what = `${size} clusters`;
    try {
      await addClusters(fleet, SIZES[step - 1] ?? 0, size);
      await untilCalm(portal);
      const measured = { ...(await measureRestart(fleet)), ...(await measureIdle(fleet, 30)) };
      figures[what] = JSON.stringify(measured, null, 2);
      fleet.log(`${what}: ${figures[what]}`);
    } catch (error) {
      return { ...figures, [what]: `Failed: ${error.message}` };
    }
  }
  return figures;
}
