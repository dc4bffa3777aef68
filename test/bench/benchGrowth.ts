import { setTimeout as delay } from 'node:timers/promises';
import mapKeys from 'lodash/mapKeys.js';
import { askDatabase } from './fleet/askDatabase';
import { fillFleet } from './fleet/fillFleet';
import { measureReplicas } from './fleet/measureReplicas';
import { measureIdle, measureRestart, untilCalm } from './fleet/measureRest';
import { openFleet } from './fleet/openFleet';
import { describeFigures } from './summarize';

const SIZES = [5_000, 10_000];

/**
 * The catalog does not process, for which it would need hours. The global cluster is simulated too,
 * since a real one would need a core of its own for the gateways' reports.
 */
async function openLargeFleet(parent, cleanUp) {
  const first = await openFleet(parent, cleanUp, { simulatesGlobal: true });
  // The catalog has the users by now.
  await first.portal.stop();
  const addReplica = () => first.addReplica({ catalog: { processingInterval: false } });
  const portal = await addReplica();
  await portal.start();
  return { ...first, portal, addReplica, admin: portal.admin, owner: await portal.client('owner') };
}

async function setCommits({ postgres }, mode) {
  await askDatabase(postgres, 'atoll', `alter system set synchronous_commit = ${mode}`);
  await askDatabase(postgres, 'atoll', 'select pg_reload_conf()');
}

/** Grows a fleet on one replica, restarts it at each size, and at the last adds two replicas. */
async function growFleet(fleet) {
  const figures = {};
  const note = (size, measured) => {
    const named = mapKeys(measured, (_, what) => `${size} clusters: ${what}`);
    fleet.log(describeFigures(named));
    Object.assign(figures, named);
  };
  for (const [step, size] of SIZES.entries()) {
    // The fill is not measured, so it need not wait for the disk.
    await setCommits(fleet, 'off');
    await fillFleet(fleet, size, { from: SIZES[step - 1], exportsEach: 1 });
    await setCommits(fleet, 'on');
    await untilCalm(fleet.portal);
    note(size, await measureRestart(fleet));
    // V8 gives memory back a little after the work has ended.
    await delay(30_000);
    note(size, await measureIdle(fleet, 30));
  }
  note(SIZES.at(-1), await measureReplicas(fleet));
  return figures;
}

export async function benchGrowth(parent) {
  await using cleanUp = new AsyncDisposableStack();
  return await growFleet(await openLargeFleet(parent, cleanUp));
}
