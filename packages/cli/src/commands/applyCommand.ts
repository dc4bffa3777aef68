import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind } from '../hub/findKind';
import { timeoutOption, waitUntilGone, waitUntilReady } from '../hub/waiting';
import { FleetOptions, readFleet, withFleetOptions } from '../input/fleetOptions';
import { locateRefusal } from '../input/locateRefusal';
import { withConfirmation, yesOption } from '../input/withConfirmation';
import { fateOf } from '../output/fateOf';
import { labelOf } from '../output/labelOf';
import { printWarnings } from '../output/printWarnings';
import { warnOfPause } from '../output/warnOfPause';

interface Options extends FleetOptions {
  dryRun?: boolean;
  yes?: boolean;
  wait?: boolean;
  timeout: number;
}

export const applyCommand = withFleetOptions(new Command('apply'))
  .description('Creates or changes resources, given in any order: all of them, or none')
  .option('--dry-run', 'check everything and change nothing')
  .addOption(yesOption())
  .option('--wait', 'until each is ready, waits for an approval, or is gone if it is being deleted')
  .addOption(timeoutOption())
  .action(async (options: Options) => {
    const { dryRun, yes, wait, timeout } = options;
    const hub = connectToHub();
    const { documents, body } = await readFleet(options);
    const { items, pruned = [] } = await withConfirmation({ yes }, confirm =>
      hub.applySource(body, { dryRun, confirm }),
    ).catch((error: unknown) => {
      throw locateRefusal(error, documents);
    });
    const note = dryRun ? ' (dry run)' : '';
    for (const { resource, outcome, warnings = [], destroys = [] } of items) {
      printWarnings([...warnings, ...destroys]);
      const ending = resource.metadata.deletionTimestamp
        ? `, and is being ${fateOf(resource)}`
        : '';
      console.log(`${labelOf(resource)} ${outcome}${ending}${note}`);
    }
    for (const deletion of pruned) {
      printWarnings(deletion.warning ? [deletion.warning] : []);
      warnOfPause(deletion);
      console.log(`${labelOf(deletion)} pruned: ${fateOf(deletion)}${note}`);
    }
    if (!wait || dryRun) return;
    const deadline = Date.now() + timeout * 1000;
    const secondsLeft = () => Math.max(deadline - Date.now(), 1) / 1000;
    for (const deletion of pruned)
      await waitUntilGone(hub, await findKind(hub, deletion.kind), deletion, secondsLeft());
    for (const { resource } of items) {
      // A document can end the pause that held its resource's deletion back.
      const waitFor = resource.metadata.deletionTimestamp ? waitUntilGone : waitUntilReady;
      await waitFor(hub, await findKind(hub, resource.kind), resource, secondsLeft());
    }
  });
