import { Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { useHub } from '../api/queries';
import { Action, Actions } from '../layout/Actions';
import { When } from '../layout/When';
import { Column, PagedTable, TableProps } from '../tables/PagedTable';
import { inWords, ReadyState } from './ReadyState';
import { ResourceLink } from './ResourceLink';

interface ResourceTableProps<Spec, Status> extends TableProps<NoInfer<Resource<Spec, Status>>> {
  kind: ResourceKind<Spec, Status>;
  /** Besides the filters that the reader sets. */
  only?: Record<string, string | undefined>;
  actionsOf?(resource: Resource<Spec, Status>, verbs: string[]): (Action | false | undefined)[];
}

export const NAME_COLUMN: Column<Resource> = {
  label: 'Name',
  sort: 'name',
  cell: ({ kind, metadata }) => <ResourceLink kind={kind} {...metadata} />,
};

export const MADE_COLUMN: Column<Resource> = {
  label: 'Made',
  width: 1.2,
  sort: 'created',
  isMinor: true,
  cell: ({ metadata }) => <When time={metadata.creationTimestamp} />,
};

export const STATE_COLUMN: Column<Resource> = {
  label: 'State',
  sort: 'state',
  width: 2,
  cell: resource => <ReadyState resource={resource} isBrief />,
};

export const STATE_FACET = { column: 'state', label: 'state', describe: inWords };

export function ResourceTable<Spec, Status>({
  kind,
  only = {},
  actionsOf,
  columns,
  ...props
}: ResourceTableProps<Spec, Status>) {
  const hub = useHub();
  const fixed = Object.entries(only).flatMap(([column, value]) =>
    value ? `${column}=${value}` : [],
  );
  const actions: Column<Resource<Spec, Status>> = {
    label: 'Actions',
    width: 1.5,
    cell: (resource, { verbs }) => (
      <Actions actions={actionsOf?.(resource, verbs?.[resource.metadata.uid] ?? []) ?? []} />
    ),
  };
  return (
    <PagedTable<Resource<Spec, Status>>
      {...props}
      columns={[...columns, Boolean(actionsOf) && actions]}
      queryKey={[kind.kind, 'table', fixed, Boolean(actionsOf)]}
      read={query =>
        hub.page(kind, {
          ...query,
          filter: [...fixed, ...(query.filter ?? [])],
          verbs: Boolean(actionsOf),
        })
      }
      keyOf={({ metadata }) => `${metadata.uid} ${metadata.name}`}
    />
  );
}
