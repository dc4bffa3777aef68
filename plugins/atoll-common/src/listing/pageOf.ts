import { z } from 'zod';
import { refuse } from '../resources/InvalidResourceError';
import { didYouMean } from '../resources/didYouMean';

/** What a row is searched, filtered and sorted by. A list matches if one of its items does. */
export type Cells = Record<string, string | number | string[] | undefined>;

export const MAX_PAGE_SIZE = 500;

const FILTER = /^(\w+)(!=|=|<|>)(.*)$/s;

const repeatable = (item: z.ZodString) =>
  z.preprocess(value => (typeof value === 'string' ? [value] : value), z.array(item).max(20));

export const pageQuerySchema = z.strictObject({
  search: z.string().max(256).optional().describe('Words that must all be in some column'),
  filter: repeatable(
    z
      .string()
      .max(512)
      .regex(FILTER, 'must be a column, =, !=, < or >, and a value, such as ready=no'),
  )
    .optional()
    .describe('Such as ready=no. All must hold'),
  sort: z.string().max(64).optional().describe('A column. With "-" before it, in falling order'),
  offset: z.coerce.number().int().min(0).optional(),
  limit: z.coerce.number().int().min(0).max(MAX_PAGE_SIZE).optional().describe('Default: all'),
  facets: repeatable(z.string().max(64)).optional().describe('Columns whose values to list'),
});

export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<T> {
  items: T[];
  /** How many match, on all pages. */
  total: number;
  /** The values that the columns asked for have, whatever the search and the filters. */
  facets?: Record<string, string[]>;
}

const { compare } = new Intl.Collator('en', { numeric: true });

const valuesOf = (cell: Cells[string]) => [cell ?? []].flat().map(String);

function holds(values: string[], operator: string, wanted: string): boolean {
  if (operator.endsWith('=')) return values.includes(wanted) === (operator === '=');
  return values.some(value => compare(value, wanted) * (operator === '<' ? -1 : 1) > 0);
}

/** Rows that sort alike keep their order, so pages neither overlap nor skip. */
export function pageOf<T>(all: T[], cellsOf: (item: T) => Cells, query: PageQuery): Page<T> {
  const { search = '', filter = [], sort, offset = 0, limit = Infinity, facets } = query;
  const rows = all.map(item => ({ item, cells: cellsOf(item) }));
  function column(field: string, name: string) {
    const known = Object.keys(rows[0]?.cells ?? { [name]: '' });
    if (!known.includes(name))
      refuse(
        field,
        `there is no column "${name}". ${didYouMean(name, known) ?? `There are: ${known.join(', ')}`}`,
      );
    return (row: { cells: Cells }) => valuesOf(row.cells[name]);
  }

  let found = rows;
  for (const each of filter) {
    const [, name = '', operator = '', wanted = ''] = FILTER.exec(each) ?? [];
    const read = column('filter', name);
    found = found.filter(row => holds(read(row), operator, wanted));
  }
  const words = search.toLowerCase().match(/\S+/g);
  if (words) {
    found = found.filter(({ cells }) => {
      const text = Object.values(cells).join(' ').toLowerCase();
      return words.every(word => text.includes(word));
    });
  }
  if (sort) {
    const read = column('sort', sort.replace(/^-/, ''));
    const direction = sort.startsWith('-') ? -1 : 1;
    // Empty cells come last either way.
    found = found
      .map(row => ({ ...row, key: read(row).join() }))
      .sort((a, b) => Number(!a.key) - Number(!b.key) || compare(a.key, b.key) * direction);
  }
  const optionsOf = (name: string) =>
    [...new Set(rows.flatMap(column('facets', name)))].sort(compare);
  return {
    items: found.slice(offset, offset + limit).map(row => row.item),
    total: found.length,
    facets: facets && Object.fromEntries(facets.map(name => [name, optionsOf(name)])),
  };
}
