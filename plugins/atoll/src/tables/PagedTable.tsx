import { PageQuery, ResourcePage } from '@atoll/backstage-plugin-atoll-common';
import { Cell, ColumnConfig, Table } from '@backstage/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ReactNode } from 'react';
import useMeasure from 'react-use/esm/useMeasure';
import { ASKS_A_CLUSTER } from '../api/LiveCache';
import { Notice } from '../layout/boxes';
import styles from '../layout/layout.module.css';
import { Loaded } from '../layout/Loaded';
import { Facet, TableControls } from './TableControls';
import { pagerOf, useUrlState } from './useUrlState';

const NARROW_PX = 720;
/** A table beside others needs no search for so few. */
const FEW_ROWS = 4;

export interface Column<T> {
  label: string;
  cell(row: T, page: ResourcePage<T>): ReactNode;
  /** The hub's column that it sorts by. */
  sort?: string;
  /** Its share of the width. Default: 1. */
  width?: number;
  /** It is left out where room is short. */
  isMinor?: boolean;
}

export interface TableProps<T> {
  /** What the rows are, in the plural. It also names the table's parameters in the address. */
  what: string;
  /** The first names the row. */
  columns: (Column<T> | false)[];
  facets?: Facet[];
  defaultSort?: string;
  pageSize?: number;
  empty: ReactNode;
}

interface PagedTableProps<T> extends TableProps<T> {
  queryKey: unknown[];
  read(query: PageQuery): Promise<ResourcePage<T>>;
  /** For rows that the change feed does not tell of. */
  pollMs?: number;
  keyOf(row: T): string;
}

/** `read` searches, filters, sorts and pages, as the address says. */
export function PagedTable<T>(props: PagedTableProps<T>) {
  const { what, facets = [], pageSize = 20, pollMs } = props;
  const url = useUrlState(what);
  const [measure, { width }] = useMeasure<HTMLDivElement>();
  const sort = url.get('sort') ?? props.defaultSort;
  const filter = facets.flatMap(({ column }) =>
    url.get(column) ? `${column}=${url.get(column)}` : [],
  );
  const asked = {
    search: url.get('q'),
    filter,
    sort,
    offset: url.page() * pageSize,
    limit: pageSize,
    facets: facets.map(each => each.column),
  };
  const query = useQuery({
    queryKey: [...props.queryKey, asked],
    queryFn: () => props.read(asked),
    placeholderData: keepPreviousData<ResourcePage<T>>,
    ...(pollMs ? { ...ASKS_A_CLUSTER, refetchInterval: pollMs } : {}),
  });
  const isNarrowed = Boolean(asked.search ?? filter.length);

  const columnsFor = (page: ResourcePage<T>) =>
    props.columns
      .flatMap(column => (!column || (column.isMinor && width < NARROW_PX) ? [] : column))
      .map((column, index): ColumnConfig<{ id: string; row: T }> => ({
        id: column.sort ?? column.label,
        label: column.label,
        isRowHeader: index === 0,
        isSortable: Boolean(column.sort),
        width: `${column.width ?? 1}fr`,
        // Room for the heading and its arrow.
        minWidth: Math.max(column.label.length * 9 + 48, 96),
        cell: ({ row }) => (
          <Cell>
            <div className={styles.cell}>{column.cell(row, page)}</div>
          </Cell>
        ),
      }));

  const total = query.data?.total ?? 0;
  return (
    <div ref={measure} className={styles.panel}>
      {(isNarrowed || total > (props.pageSize ? FEW_ROWS : 0) || query.isPlaceholderData) && (
        <TableControls what={what} url={url} facets={facets} values={query.data?.facets} />
      )}
      <Loaded query={query}>
        {page =>
          total ? (
            <Table
              columnConfig={columnsFor(page)}
              data={page.items.map(row => ({ id: props.keyOf(row), row }))}
              emptyState="The list ends before this page."
              sort={{
                descriptor: sort
                  ? {
                      column: sort.replace(/^-/, ''),
                      direction: sort.startsWith('-') ? 'descending' : 'ascending',
                    }
                  : null,
                onSortChange: ({ column, direction }) =>
                  url.set({
                    sort: `${direction === 'descending' ? '-' : ''}${column}`,
                    page: undefined,
                  }),
              }}
              pagination={
                total > pageSize || asked.offset
                  ? { type: 'page', ...pagerOf(url, pageSize, total) }
                  : { type: 'none' }
              }
            />
          ) : (
            <Notice>{isNarrowed ? `No ${what} match.` : props.empty}</Notice>
          )
        }
      </Loaded>
    </div>
  );
}
