import {
  AtollClient,
  budgetRequestKind,
  clusterClassKind,
  extensionKind,
  formerClusterKind,
  KindSummary,
  ListQuery,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { Command, Option } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findTarget, fullName, nameIn } from '../hub/findKind';
import { watchKind } from '../hub/watchKind';
import { formatSteps } from '../output/formatSteps';
import { formatTable } from '../output/formatTable';
import { intentOf } from '../output/intentOf';
import { labelOf } from '../output/labelOf';
import { formatAs, OutputFormat, outputOption } from '../output/outputFormat';
import { resourceRow, withHeading } from '../output/resourceRows';

interface Options {
  project?: string;
  output?: OutputFormat;
  /** From `-o name`. */
  namesOnly?: boolean;
  export?: boolean;
  watch?: boolean;
  selector?: string;
  filter?: string[];
  sortBy?: string;
}

type Flags = Omit<Options, 'output'> & { output?: OutputFormat | 'name' | 'wide' };

/** A table has all its columns anyway, so `wide` changes nothing. */
const optionsOf = ({ output, ...flags }: Flags): Options => ({
  ...flags,
  output: output === 'name' || output === 'wide' ? undefined : output,
  namesOnly: output === 'name',
});

const NOT_STORED = [clusterClassKind.kind, extensionKind.kind];

const tableOf = (kind: KindSummary, items: Resource[]) =>
  formatTable(withHeading(items.map(item => resourceRow(kind, item))));

function labelFilter(term: string): string {
  const [, key, negated, value] = /^\s*([^=!\s]+)\s*(?:(!)=|==?)\s*(\S*)\s*$/.exec(term) ?? [];
  if (!key) throw new Error(`--selector takes key=value and key!=value, and "${term}" is neither`);
  return `labels${negated ?? ''}=${key}=${value}`;
}

const queryOf = ({ project, selector, filter = [], sortBy }: Options): ListQuery => ({
  project,
  filter: [...filter, ...(selector?.split(',').map(labelFilter) ?? [])],
  sort: sortBy,
});

function printAll(items: Resource[], { output = 'yaml', ...options }: Options, one = false): void {
  const shown = options.export
    ? items.filter(item => one || !item.metadata.managedBy).map(intentOf)
    : items;
  console.log(formatAs(output, one ? shown[0] : { items: shown }));
}

const printNames = (items: Resource[]) => items.forEach(item => console.log(labelOf(item)));

async function getAll(hub: AtollClient, options: Options): Promise<void> {
  if (options.watch) throw new Error('--watch follows one kind. Name it');
  // What a budget request was granted is in its project.
  const left = [
    ...NOT_STORED,
    ...(options.export ? [budgetRequestKind.kind, formerClusterKind.kind] : []),
  ];
  const kinds = (await hub.kinds()).filter(({ kind }) => !left.includes(kind));
  const query = queryOf(options);
  if (options.project) query.filter?.push(`project=${options.project}`);
  const lists = await Promise.all(
    kinds.map(async kind => ({ kind, ...(await hub.page(kind, query)) })),
  );
  if (options.namesOnly) return printNames(lists.flatMap(list => list.items));
  if (options.output ?? options.export)
    return printAll(
      lists.flatMap(list => list.items),
      options,
    );
  const tables = lists.flatMap(({ kind, items }) =>
    items.length ? `${kind.plural}:\n${tableOf(kind, items)}` : [],
  );
  if (tables.length) console.log(tables.join('\n\n'));
  else console.error('No resources found');
}

/** Prints each resource, and again whenever what is printed of it changes. */
function watch(hub: AtollClient, kind: KindSummary, query: ListQuery, { output }: Options) {
  let seen = new Map<string, { item: Resource; text: string }>();
  let hasHeading = false;
  const textOf = (item: Resource) =>
    JSON.stringify(output ? item : { ...resourceRow(kind, item), AGE: '' });
  return watchKind(hub, kind, async () => {
    const { items } = await hub.page(kind, query);
    const now = new Map(items.map(item => [item.metadata.uid, { item, text: textOf(item) }]));
    const changed = [...now]
      .filter(([uid, { text }]) => seen.get(uid)?.text !== text)
      .map(([, { item }]) => item);
    const gone = [...seen].filter(([uid]) => !now.has(uid)).map(([, { item }]) => item);
    seen = now;
    if (output)
      return changed.forEach(item =>
        console.log(`${output === 'yaml' ? '---\n' : ''}${formatAs(output, item)}`),
      );

    const rowOf = (item: Resource) => resourceRow(kind, item);
    const rows = [
      ...changed.map(rowOf),
      ...gone.map(item => ({ ...rowOf(item), READY: 'no', REASON: 'Gone', MESSAGE: '' })),
    ];
    if (!rows.length) return;
    // The others only set the columns' widths.
    const lines = formatTable(withHeading([...rows, ...items.map(rowOf)])).split('\n');
    console.log(lines.slice(Number(hasHeading), rows.length + 1).join('\n'));
    hasHeading = true;
  });
}

export const getCommand = new Command('get')
  .description('Shows the named resources, or all of a kind that you may see')
  .argument('<kind>', 'in lower case, singular or plural; or all')
  .argument('[names...]')
  .option('-p, --project <project>')
  .addOption(
    new Option('-A, --all-projects', 'the default, for hands used to kubectl').conflicts('project'),
  )
  .option('-l, --selector <labels>', 'such as env=prod,zone!=a')
  .option('--filter <condition...>', 'a column, =, !=, < or >, and a value')
  .option('--sort-by <column>', 'with "-" before it, in falling order')
  .option('-w, --watch', 'go on printing changes')
  .addOption(outputOption().choices(['json', 'yaml', 'name', 'wide']))
  .addOption(
    new Option('--export', 'print only what people wrote, to keep in git').conflicts('watch'),
  )
  .action(async (word: string, [given, ...more]: string[], flags: Flags) => {
    const options = optionsOf(flags);
    const hub = connectToHub();
    if (word === 'all' && !given) return getAll(hub, options);
    if (word.includes('/') && given) {
      more = [given, ...more].map(each => each.replace(`${word.split('/')[0]}/`, ''));
      given = undefined;
    }
    const { kind, name } = await findTarget(hub, word, given);
    if (options.watch && (more.length || options.namesOnly))
      throw new Error('--watch takes one name or none, and prints a table, JSON or YAML');
    if (more.length && (options.filter ?? options.selector))
      throw new Error('Give names, or --filter and --selector, but not both');
    const { project } = options;
    const query = queryOf(options);
    const one = name === undefined ? undefined : await hub.get(kind, nameIn(kind, name, project));
    if (options.watch)
      return watch(
        hub,
        kind,
        one ? { project: one.metadata.project, filter: [`name=${name}`] } : query,
        options,
      );

    const others = await Promise.all(
      more.map(async each => hub.get(kind, nameIn(kind, await fullName(hub, kind, each), project))),
    );
    const items = one ? [one, ...others] : (await hub.page(kind, query)).items;
    const only = others.length ? undefined : one;
    if (options.namesOnly) printNames(items);
    else if (options.output ?? options.export) printAll(items, options, Boolean(only));
    else if (items.length)
      console.log([tableOf(kind, items), (only && formatSteps(only)) ?? []].flat().join('\n\n'));
    else console.error(`No ${kind.plural} found${project ? ` in project "${project}"` : ''}`);
  });
