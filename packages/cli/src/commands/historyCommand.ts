import { HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind, nameIn } from '../hub/findKind';
import { formatTable } from '../output/formatTable';
import { historyRow } from '../output/historyRow';
import { formatAs, OutputFormat, outputOption } from '../output/outputFormat';
import { withHeading } from '../output/resourceRows';

export const historyCommand = new Command('history')
  .description(
    'Shows who changed a resource, newest first. With no arguments, the whole hub, or with -p a project',
  )
  .argument('[kind]')
  .argument('[name]')
  .option('-p, --project <project>')
  .addOption(outputOption())
  .action(
    async (
      word: string | undefined,
      name: string | undefined,
      options: { project?: string; output?: OutputFormat },
    ) => {
      const hub = connectToHub();
      const kind = word === undefined ? undefined : await findKind(hub, word);
      if (name === undefined && kind)
        throw new Error('Give both a kind and a name, or nothing for the whole hub');
      const items =
        kind && name
          ? await hub.history(kind, nameIn(kind, name, options.project))
          : (await hub.hubHistory({ project: options.project })).items;
      if (options.output) return console.log(formatAs(options.output, { items }));

      const about = (entry: HistoryEntry) =>
        [entry.kind.toLowerCase(), entry.project, entry.name].filter(Boolean).join('/');
      const rows = items.map(entry => ({
        ...(!kind && { RESOURCE: about(entry) }),
        ...historyRow(entry),
      }));
      console.log(formatTable(withHeading(rows)));
    },
  );
