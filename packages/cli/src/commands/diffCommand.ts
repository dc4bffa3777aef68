import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { FleetOptions, readFleet, withFleetOptions } from '../input/fleetOptions';
import { locateRefusal } from '../input/locateRefusal';
import { formatDiff } from '../output/formatDiff';
import { printWarnings } from '../output/printWarnings';
import { fateOf } from '../output/fateOf';

const EXIT = { differs: 1, error: 2 };

const effects = (lines: (string | undefined)[]) => lines.flatMap(line => (line ? `# ${line}` : []));

async function findDifferences(options: FleetOptions): Promise<string[]> {
  const hub = connectToHub();
  const { documents, body } = await readFleet(options);
  const { items, pruned = [] } = await hub
    .applySource(body, { dryRun: true })
    .catch((error: unknown) => {
      throw locateRefusal(error, documents);
    });
  const kinds = await hub.kinds();
  const lines = [];
  for (const { resource: wanted, outcome, warnings, destroys = [] } of items) {
    printWarnings(warnings);
    const kind = kinds.find(each => each.kind === wanted.kind);
    if (outcome === 'unchanged' || !kind) continue;
    const live = outcome === 'created' ? undefined : await hub.get(kind, wanted.metadata);
    lines.push(formatDiff(wanted, { live, wanted, fate: outcome }), ...effects(destroys));
  }
  for (const live of pruned) {
    const fate = fateOf(live);
    lines.push(formatDiff(live, { live, fate }), ...effects([live.warning, ...live.dependents]));
  }
  return lines.flatMap(line => line ?? []);
}

export const diffCommand = withFleetOptions(new Command('diff'))
  .description(
    'Shows what apply would change. It exits with 0 if nothing differs, 1 if something does, and 2 on an error',
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.error))
  .action(async (options: FleetOptions) => {
    process.exitCode = EXIT.error;
    const lines = await findDifferences(options);
    if (lines.length) console.log(lines.join('\n'));
    process.exitCode = lines.length ? EXIT.differs : 0;
  });
