import { ClusterUpgrade, clusterUpgradeKind, isReady } from '@atoll/backstage-plugin-atoll-common';
import { useMayCreate } from '../api/queries';
import { Field } from '../forms/Field';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { Actions } from '../layout/Actions';
import { Panel } from '../layout/boxes';
import { Facts } from '../layout/Facts';
import { deleteAction } from '../resources/DeleteDialog';
import { HistoryPanel } from '../resources/HistoryPanel';
import { editAction } from '../resources/resourceActions';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { NAME_COLUMN, ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import {
  describeSelector,
  describeStrategy,
  selectorField,
  STRATEGY,
} from '../resources/rolloutFields';
import { RolloutPanel } from '../resources/RolloutPanel';
import { VERSION } from './provisionFields';

const kind = clusterUpgradeKind;

const FIELDS: Field[] = [
  { ...VERSION, path: 'spec.version' },
  selectorField('With none, it upgrades every workload cluster.'),
  ...STRATEGY,
  {
    path: 'spec.acceptRisks',
    label: 'Accept the risks',
    type: 'switch',
    description:
      'Atoll checks each cluster first. With this, it goes on although something may stall or break.',
  },
];

const UpgradeDialog = ({ onClose }: DialogProps) => (
  <FormDialog
    title="Upgrade clusters"
    initial={{ metadata: {}, spec: { selector: {} } }}
    fields={() => [
      { path: 'metadata.name', label: 'Name of the upgrade', isRequired: true },
      ...FIELDS,
    ]}
    submitLabel="Upgrade"
    warnsFirst
    submit={(document, hub, options) => hub.create(kind, document, options)}
    showResult={({ resource }) => (
      <div>
        It has begun.{' '}
        <ResourceLink kind={kind.kind} name={resource.metadata.name}>
          Follow the upgrade
        </ResourceLink>
      </div>
    )}
    onClose={onClose}
  >
    It stops at the first cluster that fails. A cluster&apos;s upgrade cannot be taken back.
  </FormDialog>
);

export function UpgradesPanel() {
  const start = {
    label: 'Upgrade clusters',
    open: (close: () => void) => <UpgradeDialog onClose={close} />,
  };
  return (
    <Panel title="Upgrades" action={useMayCreate(kind) && <Actions actions={[start]} />}>
      <ResourceTable
        kind={kind}
        what="upgrades"
        pageSize={10}
        columns={[
          NAME_COLUMN,
          { label: 'Version', sort: 'version', cell: ({ spec }) => spec.version },
          STATE_COLUMN,
        ]}
        empty="An upgrade brings many workload clusters to one Kubernetes version, in waves. There is none yet."
      />
    </Panel>
  );
}

const actionsOf = (upgrade: ClusterUpgrade, verbs: string[]) => [
  verbs.includes('update') &&
    editAction(kind, upgrade, { label: 'Change', fields: () => FIELDS, warnsFirst: true }),
  verbs.includes('delete') &&
    deleteAction({
      kind,
      resource: upgrade,
      label: isReady(upgrade) ? 'Delete' : 'Stop and delete',
      effect: 'No further cluster begins. Those that have begun go on, and all keep their version.',
    }),
];

export const UpgradeDetail = (props: DetailProps) => (
  <ResourceDetail
    {...props}
    kind={kind}
    above={<AtollLink to="clusters">Clusters</AtollLink>}
    titleOf={({ metadata }) => `The upgrade ${metadata.name}`}
    actionsOf={actionsOf}
  >
    {upgrade => (
      <>
        <Panel title="About">
          <Facts
            facts={{
              Version: upgrade.spec.version,
              Clusters: describeSelector(upgrade.spec.selector),
              Pace: describeStrategy(upgrade.spec.strategy),
            }}
          />
        </Panel>
        <RolloutPanel title="Clusters" clusters={upgrade.status.clusters} />
        <HistoryPanel kind={kind} resource={upgrade} />
      </>
    )}
  </ResourceDetail>
);
