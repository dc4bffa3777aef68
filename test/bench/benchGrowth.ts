import { setTimeout as delay } from 'node:timers/promises';
import { fillFleet } from './fleet/fillFleet';
import { measureReplicas } from './fleet/measureReplicas';
import { measureIdle, measureRestart, untilCalm } from './fleet/measureRest';
import { openFleet } from './fleet/openFleet';
import { describeFigures } from './summarize';

/**
 * Like `benchFleet`, but the catalog does not process, for which it would need hours, and the global
 * cluster is simulated too, since a real one would need a core of its own for the gateways' reports.
 */
export const benchLargeFleet = size => async parent => {
  await using cleanUp = new AsyncDisposableStack();
  const first = await openFleet(parent, cleanUp, { simulatesGlobal: true });
  // The catalog has the users by now.
  await first.portal.stop();
  const addReplica = () => first.addReplica({ catalog: { processingInterval: false } });
  const portal = await addReplica();
  await portal.start();
  const fleet = {
    ...first,
    portal,
    addReplica,
    admin: portal.admin,
    owner: await portal.client('owner'),
  };
  await fillFleet(fleet, size);
  await untilCalm(portal);

  const figures = {};
  for (const measure of [
    measureRestart,
    () => delay(30_000).then(() => measureIdle(fleet, 30)),
    measureReplicas,
  ]) {
    const measured = await measure(fleet);
    fleet.log(describeFigures(measured));
    Object.assign(figures, measured);
  }
  return figures;
};
