import { pageOf, Recovery, recoveryKind } from '@atoll/backstage-plugin-atoll-common';
import { usePage } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Panel } from '../layout/boxes';
import { inWords, ReadyState } from '../resources/ReadyState';
import { confirmAction } from '../resources/resourceActions';
import { PagedTable } from '../tables/PagedTable';

/** It shows only while the hub holds its writes. */
export function RecoveryPanel() {
  const { items: [recovery] = [], verbs = {} } = usePage(recoveryKind, { verbs: true }).data ?? {};
  if (!recovery) return null;
  const { differences = [] } = recovery.status;
  const resume =
    verbs[recovery.metadata.uid]?.includes('resume') &&
    confirmAction(recoveryKind, recovery, 'resume', {
      label: 'Resume',
      look: 'primary',
      intro: 'Atoll then makes the clusters match its database. Revoked grants stay revoked.',
    });
  return (
    <Panel title="Atoll holds its writes" action={<Actions actions={[resume]} />}>
      <ReadyState resource={recovery} />
      <PagedTable<NonNullable<Recovery['status']['differences']>[number]>
        what="differences"
        queryKey={['differences', differences]}
        read={async query => pageOf(differences, each => each, query)}
        keyOf={({ cluster, what }) => `${cluster} ${what}`}
        pageSize={10}
        facets={[{ column: 'cluster', label: 'cluster' }]}
        columns={[
          { label: 'Cluster', sort: 'cluster', cell: each => each.cluster },
          { label: 'Difference', width: 3, cell: each => each.what },
          { label: 'On resume', sort: 'onResume', width: 2, cell: each => inWords(each.onResume) },
        ]}
        empty="None has been found."
      />
    </Panel>
  );
}
