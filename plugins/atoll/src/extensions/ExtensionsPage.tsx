import {
  Extension,
  extensionInstallKind,
  extensionKind,
  extensionRolloutKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Route, Routes } from 'react-router-dom';
import { useCallerQuery, useMayCreate } from '../api/queries';
import { Note, Panel } from '../layout/boxes';
import { Loaded, NoAccess } from '../layout/Loaded';
import { ByParams } from '../resources/ByParams';
import { inWords } from '../resources/ReadyState';
import { AtollLink, clusterLinks } from '../resources/ResourceLink';
import { NAME_COLUMN, ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { InstallDialog } from './InstallDialog';
import { InstallsPanel } from './InstallsPanel';
import { InstallDetail, RolloutDetail } from './helmReleaseDetails';

const needsOf = ({ spec: { dependsOn, conflictsWith, installedFor } }: Extension) =>
  [
    installedFor && `Atoll installs it when a ${inWords(installedFor).toLowerCase()} needs it.`,
    dependsOn.length && `Needs ${dependsOn.join(', ')}.`,
    conflictsWith.length && `Conflicts with ${conflictsWith.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');

function Catalog() {
  const mayInstall = useMayCreate(extensionInstallKind);
  return (
    <Panel title="Catalog">
      <ResourceTable
        kind={extensionKind}
        what="extensions"
        pageSize={10}
        facets={[{ column: 'category', label: 'category' }]}
        columns={[
          {
            label: 'Extension',
            sort: 'name',
            width: 3,
            cell: extension => (
              <>
                <AtollLink to={`extensions?installs.extension=${extension.metadata.name}`}>
                  {extension.metadata.name}
                </AtollLink>
                <Note>{extension.spec.description}</Note>
                <Note>{needsOf(extension)}</Note>
              </>
            ),
          },
          { label: 'Category', sort: 'category', isMinor: true, cell: ({ spec }) => spec.category },
          {
            label: 'Newest',
            sort: 'newest',
            width: 1.3,
            cell: ({
              spec: {
                versions: [newest],
              },
            }) => (
              <>
                {newest?.version}
                <Note>{newest?.kubernetes && `Kubernetes ${newest.kubernetes}`}</Note>
              </>
            ),
          },
        ]}
        actionsOf={
          mayInstall
            ? ({ metadata, spec }) => [
                !spec.installedFor && {
                  label: 'Install',
                  open: close => <InstallDialog extension={metadata.name} onClose={close} />,
                },
              ]
            : undefined
        }
        empty="There are none. Add charts to atoll.extensions in the config."
      />
    </Panel>
  );
}

const Extensions = () => (
  <Loaded query={useCallerQuery()}>
    {({ platformRole }) =>
      platformRole ? (
        <>
          <Catalog />
          <InstallsPanel />
          <Panel title="Rollouts">
            <ResourceTable
              kind={extensionRolloutKind}
              what="rollouts"
              pageSize={10}
              columns={[
                NAME_COLUMN,
                { label: 'Extension', sort: 'extension', cell: ({ spec }) => spec.extension },
                {
                  label: 'Clusters',
                  isMinor: true,
                  cell: ({ status }) => clusterLinks(status.clusters?.map(each => each.name)),
                },
                STATE_COLUMN,
              ]}
              empty="A rollout keeps an extension on every cluster with certain labels. There is none yet."
            />
          </Panel>
        </>
      ) : (
        <NoAccess>Only platform admins and auditors see extensions.</NoAccess>
      )
    }
  </Loaded>
);

export const ExtensionsPage = () => (
  <Routes>
    <Route index element={<Extensions />} />
    <Route path="installs/:name" element={<ByParams as={InstallDetail} />} />
    <Route path="rollouts/:name" element={<ByParams as={RolloutDetail} />} />
  </Routes>
);
