import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind } from '../hub/findKind';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { locateRefusal } from '../input/locateRefusal';
import { readDocuments } from '../input/readDocuments';
import { withConfirmation, yesOption } from '../input/withConfirmation';
import { labelOf } from '../output/labelOf';
import { printWarnings } from '../output/printWarnings';

interface Options {
  filename: string[];
  dryRun?: boolean;
  yes?: boolean;
  wait?: boolean;
  timeout: number;
}

export const applyCommand = new Command('apply')
  .description('Creates or changes resources, given in any order: all of them, or none')
  .requiredOption(
    '-f, --filename <path...>',
    'a YAML or JSON file, a folder of them, or - for standard input',
  )
  .option('--dry-run', 'check everything and change nothing')
  .addOption(yesOption())
  .option('--wait', 'until each is ready, or waits for an approval')
  .addOption(timeoutOption())
  .action(async ({ filename, dryRun, yes, wait, timeout }: Options) => {
    const hub = connectToHub();
    const documents = (await Promise.all(filename.map(readDocuments))).flat();
    const results = await withConfirmation({ yes }, confirm =>
      hub.applyAll(
        documents.map(each => each.value),
        { dryRun, confirm },
      ),
    ).catch((error: unknown) => {
      throw locateRefusal(error, documents);
    });
    for (const { resource, outcome, warnings = [], destroys = [] } of results) {
      printWarnings([...warnings, ...destroys]);
      console.log(`${labelOf(resource)} ${outcome}${dryRun ? ' (dry run)' : ''}`);
    }
    if (!wait || dryRun) return;
    for (const { resource } of results) {
      await waitUntilReady(hub, await findKind(hub, resource.kind), resource, timeout);
    }
  });
