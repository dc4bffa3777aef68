import { HistoryEntry, KindSummary, Resource } from '@atoll/backstage-plugin-atoll-common';
import { useHub } from '../api/queries';
import { entryKey, historyColumns } from '../history/historyColumns';
import { Panel } from '../layout/boxes';
import { PagedTable } from '../tables/PagedTable';

export function HistoryPanel({
  kind,
  resource: { metadata },
}: {
  kind: KindSummary;
  resource: Resource;
}) {
  const hub = useHub();
  return (
    <Panel title="History">
      <PagedTable<HistoryEntry>
        what="changes"
        queryKey={[kind.kind, metadata.uid, 'history']}
        read={query => hub.historyPage(kind, metadata, query)}
        keyOf={entryKey}
        pageSize={5}
        facets={[{ column: 'verb', label: 'change' }]}
        columns={historyColumns()}
        empty="Nothing has changed yet."
      />
    </Panel>
  );
}
