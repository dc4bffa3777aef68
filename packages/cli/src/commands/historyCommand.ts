import { changedFields, HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind, nameIn } from '../hub/findKind';
import { formatTable } from '../output/formatTable';
import { formatAs, OutputFormat, outputOption } from '../output/outputFormat';

const MAX_DETAIL_LENGTH = 200;

function detailOf({ detail, before, after }: HistoryEntry): string {
  const show = (value: unknown) => JSON.stringify(value) ?? 'nothing';
  const changes = before && after ? changedFields(before, after) : [];
  const text =
    detail ??
    changes.map(({ field, from, to }) => `${field}: ${show(from)} to ${show(to)}`).join('; ');
  return text.length > MAX_DETAIL_LENGTH ? `${text.slice(0, MAX_DETAIL_LENGTH)}...` : text;
}

export const historyCommand = new Command('history')
  .description('Shows who changed a resource, newest first. With no arguments, the whole hub')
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
      if (name === undefined && (kind ?? options.project))
        throw new Error('Give both a kind and a name, or nothing for the whole hub');
      const items =
        kind && name
          ? await hub.history(kind, nameIn(kind, name, options.project))
          : await hub.hubHistory();
      if (options.output) return console.log(formatAs(options.output, { items }));

      const about = (entry: HistoryEntry) =>
        [entry.kind.toLowerCase(), entry.project, entry.name].filter(Boolean).join('/');
      const rows = items.map(entry => [
        about(entry),
        entry.time,
        entry.actor,
        entry.verb,
        detailOf(entry),
      ]);
      console.log(
        formatTable(
          [['RESOURCE', 'TIME', 'BY', 'CHANGE', 'DETAIL'], ...rows].map(row =>
            row.slice(kind ? 1 : 0),
          ),
        ),
      );
    },
  );
