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

const valuesOf = (cell: Cells[string] = []) => (Array.isArray(cell) ? cell : [String(cell)]);

function passesFilter(values: string[], operator: string, wanted: string): boolean {
  if (operator.endsWith('=')) return values.includes(wanted) === (operator === '=');
  return values.some(value => compare(value, wanted) * (operator === '<' ? -1 : 1) > 0);
}

interface Row<T> {
  item: T;
  cells: Cells;
  text?: string;
}

function distinctValues(rows: Row<unknown>[], name: string): string[] {
  const cells = new Set<Cells[string]>();
  for (const row of rows) cells.add(row.cells[name]);
  return [...new Set([...cells].flatMap(cell => valuesOf(cell)))].sort(compare);
}

/** Answers queries over rows that do not change, and keeps each order and facet that it works out. */
export class Listing<T> {
  readonly #rows: Row<T>[];
  readonly #orders = new Map<string, Row<T>[]>();
  readonly #facets = new Map<string, string[]>();

  /** @param hints Listings of much the same rows may share this. They then sort in linear time. */
  constructor(
    all: readonly T[],
    cellsOf: (item: T) => Cells,
    private readonly hints = new Map<string, string[]>(),
  ) {
    this.#rows = all.map(item => ({ item, cells: cellsOf(item) }));
  }

  /** Rows with the same cell keep their order, so pages neither overlap nor skip. */
  page({
    search = '',
    filter = [],
    sort,
    offset = 0,
    limit = Infinity,
    facets,
  }: PageQuery): Page<T> {
    let found = sort ? this.#sorted(sort) : this.#rows;
    for (const each of filter) {
      const [, name = '', operator = '', wanted = ''] = FILTER.exec(each) ?? [];
      this.#check('filter', name);
      found = found.filter(row => passesFilter(valuesOf(row.cells[name]), operator, wanted));
    }
    for (const word of search.toLowerCase().match(/\S+/g) ?? [])
      found = found.filter(row =>
        (row.text ??= Object.values(row.cells).join(' ').toLowerCase()).includes(word),
      );
    return {
      items: found.slice(offset, offset + limit).map(row => row.item),
      total: found.length,
      facets: facets && Object.fromEntries(facets.map(name => [name, this.#optionsOf(name)])),
    };
  }

  #check(field: string, name: string): void {
    const known = Object.keys(this.#rows[0]?.cells ?? { [name]: '' });
    if (!known.includes(name))
      refuse(
        field,
        `there is no column "${name}". ${didYouMean(name, known) ?? `There are: ${known.join(', ')}`}`,
      );
  }

  #sorted(sort: string): Row<T>[] {
    const name = sort.replace(/^-/, '');
    this.#check('sort', name);
    const direction = name === sort ? 1 : -1;
    const known = this.#orders.get(sort);
    if (known || !this.#rows.length) return known ?? [];

    const byKey = Map.groupBy(this.#rows, row => valuesOf(row.cells[name]).join());
    const hint = this.hints.get(sort) ?? [];
    let keys = hint.filter(key => byKey.has(key));
    // Empty cells come last either way.
    if (keys.length < byKey.size)
      keys = [...new Set([...keys, ...byKey.keys()])].sort(
        (a, b) => Number(!a) - Number(!b) || (compare(a, b) || (a < b ? -1 : 1)) * direction,
      );
    const rows: Row<T>[] = [];
    for (const key of keys) for (const row of byKey.get(key) ?? []) rows.push(row);
    if (keys.length > hint.length / 2) this.hints.set(sort, keys);
    this.#orders.set(sort, rows);
    return rows;
  }

  #optionsOf(name: string): string[] {
    this.#check('facets', name);
    const options = this.#facets.get(name) ?? distinctValues(this.#rows, name);
    if (options.length) this.#facets.set(name, options);
    return options;
  }
}

export const pageOf = <T>(all: readonly T[], cellsOf: (item: T) => Cells, query: PageQuery) =>
  new Listing(all, cellsOf).page(query);
