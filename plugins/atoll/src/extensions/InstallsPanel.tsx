import { Cluster, extensionInstallKind } from '@atoll/backstage-plugin-atoll-common';
import { useMayCreate } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Note, Panel } from '../layout/boxes';
import { ResourceLink } from '../resources/ResourceLink';
import { ResourceTable, STATE_COLUMN, STATE_FACET } from '../resources/ResourceTable';
import { InstallDialog } from './InstallDialog';

/** On one cluster, or on all. */
export function InstallsPanel({ on }: { on?: Cluster }) {
  const cluster = on?.metadata.name;
  const mayInstall = useMayCreate(extensionInstallKind) && !!on && !on.metadata.deletionTimestamp;
  return (
    <Panel
      title={cluster ? 'Extensions' : 'Installed'}
      action={
        <Actions
          actions={[
            mayInstall && {
              label: 'Install',
              open: close => <InstallDialog cluster={cluster} onClose={close} />,
            },
          ]}
        />
      }
    >
      <ResourceTable
        kind={extensionInstallKind}
        what="installs"
        only={{ cluster }}
        pageSize={10}
        facets={[
          { column: 'extension', label: 'extension' },
          { column: 'cluster', label: 'cluster' },
          STATE_FACET,
        ]}
        columns={[
          {
            label: 'Extension',
            sort: 'extension',
            width: 1.5,
            cell: ({ kind, metadata, spec }) => (
              <>
                <ResourceLink kind={kind} {...metadata}>
                  {spec.extension}
                </ResourceLink>
                <Note>{metadata.managedBy && `for ${metadata.managedBy}`}</Note>
              </>
            ),
          },
          !cluster && {
            label: 'Cluster',
            sort: 'cluster',
            cell: ({ spec }) => <ResourceLink kind="Cluster" name={spec.cluster} />,
          },
          {
            label: 'Version',
            sort: 'version',
            cell: ({ spec, status }) => status.release?.chartVersion ?? spec.version,
          },
          { label: 'Namespace', isMinor: true, cell: ({ spec }) => spec.namespace },
          STATE_COLUMN,
        ]}
        empty="Nothing is installed yet."
      />
    </Panel>
  );
}
