import { HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { useHub } from '../api/queries';
import { Panel } from '../layout/boxes';
import { shortRef } from '../resources/formatting';
import { inWords } from '../resources/ReadyState';
import { PagedTable } from '../tables/PagedTable';
import { entryKey, historyColumns } from './historyColumns';

/** On a large hub, following the feed would read it again at every change of a status. */
const POLL_MS = 5_000;

/** The history of a project and all that is or was in it, or else of the whole hub. */
export function HistoryOfAll({ project }: { project?: string }) {
  const hub = useHub();
  const subjectOf = (entry: HistoryEntry) =>
    `${inWords(entry.kind).toLowerCase()} ${entry.name}${entry.project && !project ? ` in ${entry.project}` : ''}`;
  return (
    <Panel title="History">
      <PagedTable<HistoryEntry>
        what="changes"
        queryKey={['history', project]}
        pollMs={POLL_MS}
        read={query => hub.hubHistory({ ...query, project })}
        keyOf={entryKey}
        pageSize={project ? 5 : 20}
        facets={[
          { column: 'kind', label: 'kind', describe: inWords },
          { column: 'verb', label: 'change' },
          { column: 'actor', label: 'author', describe: shortRef },
        ]}
        columns={historyColumns(subjectOf)}
        empty="Nothing has changed yet."
      />
    </Panel>
  );
}
