import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Route, Routes } from 'react-router-dom';
import { useCaller, useMayCreate, usePage } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Note, Panel, Stack } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { ByParams } from '../resources/ByParams';
import { formatNodes, formatPairs } from '../resources/formatting';
import { ResourceLink } from '../resources/ResourceLink';
import { NAME_COLUMN, ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { AdoptDialog } from './AdoptDialog';
import { ClusterDetail } from './ClusterDetail';
import { roleInWords } from './clusterFacts';
import { CreateDialog } from './CreateDialog';
import { ImportDialog } from './ImportDialog';
import { RegisterDialog } from './RegisterDialog';
import { UpgradeDetail, UpgradesPanel } from './upgrades';

function Clusters() {
  const mayAdd = useMayCreate(clusterKind);
  const add = (
    <Actions
      actions={[
        { label: 'Register', open: close => <RegisterDialog onClose={close} /> },
        { label: 'Import', open: close => <ImportDialog onClose={close} /> },
        { label: 'Adopt', open: close => <AdoptDialog onClose={close} /> },
        { label: 'Create', look: 'primary', open: close => <CreateDialog onClose={close} /> },
      ]}
    />
  );
  return (
    <Panel title="Clusters" action={mayAdd && add}>
      {mayAdd && (
        <Note>
          Import a cluster that the hub can dial, and register one that it cannot. Adopt one that
          Cluster API runs, to scale and upgrade it here.
        </Note>
      )}
      <ResourceTable
        kind={clusterKind}
        what="clusters"
        facets={[
          { column: 'role', label: 'type', describe: roleInWords },
          {
            column: 'ready',
            label: 'state',
            describe: value => (value === 'yes' ? 'Ready' : 'Not ready'),
          },
          { column: 'set', label: 'set' },
        ]}
        columns={[
          {
            ...NAME_COLUMN,
            cell: ({ kind, metadata: { name, labels } }) => (
              <>
                <ResourceLink kind={kind} name={name} />
                <Note>{formatPairs(labels, '=')}</Note>
              </>
            ),
          },
          {
            label: 'Type',
            sort: 'role',
            cell: ({ spec, status }) => (
              <>
                {roleInWords(spec.role)}
                <Note>{spec.role !== 'workload' && status.connection?.mode}</Note>
              </>
            ),
          },
          {
            label: 'Version',
            sort: 'version',
            isMinor: true,
            cell: ({ status }) => status.version,
          },
          { label: 'Nodes', isMinor: true, cell: formatNodes },
          {
            label: 'Cluster set',
            sort: 'set',
            isMinor: true,
            cell: ({ status: { mesh } }) =>
              mesh && <ResourceLink kind="ClusterSet" name={mesh.clusterSet} />,
          },
          STATE_COLUMN,
        ]}
        empty={
          mayAdd ? (
            <Stack>
              There are no clusters yet. Import the one that will manage the others, here or with:
              <CopyableText
                isBlock
                text="atollctl import global --global --kubeconfig ~/.kube/config"
              />
            </Stack>
          ) : (
            'You see a cluster once one of your projects is on it.'
          )
        }
      />
    </Panel>
  );
}

/** A hub without the lifecycle module has no workload cluster, and no upgrades. */
function Overview() {
  const isPlatform = useCaller()?.platformRole;
  const workloads = usePage(clusterKind, { filter: ['role=workload'], limit: 0 }).data?.total;
  return (
    <>
      <Clusters />
      {isPlatform && Boolean(workloads) && <UpgradesPanel />}
    </>
  );
}

export const ClustersPage = () => (
  <Routes>
    <Route index element={<Overview />} />
    <Route path="upgrades/:name" element={<ByParams as={UpgradeDetail} />} />
    <Route path=":name" element={<ByParams as={ClusterDetail} />} />
  </Routes>
);
