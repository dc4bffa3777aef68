import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { Alert, Cell, ColumnConfig, Table, Text } from '@backstage/ui';
import { ReactNode } from 'react';

interface ResourceTableProps<T> {
  query: { data?: T[]; error: Error | null };
  /** By heading. The first names the row. */
  columns: Record<string, (resource: T) => ReactNode>;
  /** The columns that get twice the room. */
  wide?: string[];
  empty: ReactNode;
}

/** After a failure it keeps the last rows that it had, under the error. */
export function ResourceTable<T extends Resource>(props: ResourceTableProps<T>) {
  const { data, error } = props.query;
  const columns = Object.entries(props.columns).map(
    ([label, render], index): ColumnConfig<{ id: string; resource: T }> => ({
      id: label,
      label,
      isRowHeader: index === 0,
      defaultWidth: props.wide?.includes(label) ? '2fr' : '1fr',
      cell: row => (
        <Cell>
          <Text as="div" style={{ whiteSpace: 'normal', overflowWrap: 'anywhere' }}>
            {render(row.resource)}
          </Text>
        </Cell>
      ),
    }),
  );
  return (
    <>
      {error && (
        <Alert status="danger" icon title="Cannot read from Atoll" description={error.message} />
      )}
      {data?.length === 0 && (
        <Text as="div" color="secondary">
          {props.empty}
        </Text>
      )}
      {(data ? data.length > 0 : !error) && (
        <Table
          columnConfig={columns}
          data={data?.map(resource => ({ id: resource.metadata.uid, resource }))}
          isPending={!data}
          pagination={{ type: 'none' }}
        />
      )}
    </>
  );
}
