import {
  historyCells,
  HistoryEntry,
  KindSummary,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { useHub } from '../api/queries';
import { Note, Panel } from '../layout/boxes';
import { lines } from '../layout/Facts';
import { When } from '../layout/When';
import { PagedTable } from '../tables/PagedTable';
import { shortRef } from './formatting';

const MAX_LINES = 4;
const MAX_LENGTH = 200;

function detailOf(entry: HistoryEntry) {
  const { detail } = historyCells(entry);
  const shown = detail
    .slice(0, MAX_LINES)
    .map(line => (line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line));
  return (
    <Note>
      {lines(
        detail.length > MAX_LINES ? [...shown, `and ${detail.length - MAX_LINES} more`] : shown,
      )}
    </Note>
  );
}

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
        keyOf={({ revision, time, detail }) => `${revision ?? `${time} ${detail}`}`}
        pageSize={5}
        facets={[{ column: 'verb', label: 'change' }]}
        columns={[
          { label: 'When', sort: 'time', cell: ({ time }) => <When time={time} /> },
          { label: 'Who', sort: 'actor', cell: ({ actor }) => shortRef(actor) },
          {
            label: 'Change',
            sort: 'verb',
            width: 3,
            cell: entry => (
              <>
                {entry.verb}
                {detailOf(entry)}
              </>
            ),
          },
        ]}
        empty="Nothing has changed yet."
      />
    </Panel>
  );
}
