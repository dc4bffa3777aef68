import { clusterKind, ClusterSet, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { useNames } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { ActionDialog, DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { deleteAction } from '../resources/DeleteDialog';
import { confirmAction, editAction } from '../resources/resourceActions';
import { saveEdit } from '../resources/saveEdit';
import { Diagnosis } from './Diagnosis';

const kind = clusterSetKind;

/** Makes a set, or changes one. */
export function SetDialog({ set, onClose }: DialogProps & { set?: ClusterSet }) {
  const clusters = useNames(clusterKind);
  return (
    <FormDialog
      title={set ? `Edit: ${set.metadata.name}` : 'New cluster set'}
      initial={{
        metadata: set?.metadata ?? {},
        spec: set?.spec ?? { clusters: [], exports: 'approval', cable: 'wireguard' },
      }}
      fields={() => [
        !set && { path: 'metadata.name', label: 'Name', isRequired: true },
        { path: 'spec.clusters', label: 'Members', type: 'several', options: clusters },
        {
          path: 'spec.network',
          label: 'Network',
          isRequired: true,
          options: [
            { id: 'flat', label: 'Flat: every pod reaches every pod' },
            { id: 'exports-only', label: 'Exports only: nothing else gets through' },
          ],
        },
        {
          path: 'spec.exports',
          label: 'Exports',
          isRequired: true,
          options: [
            { id: 'approval', label: 'By approval' },
            { id: 'open', label: 'Open: any ServiceExport counts' },
          ],
        },
        {
          path: 'spec.approvers',
          label: 'Approvers',
          type: 'yaml',
          placeholder: '- group:default/network-team',
          description:
            'The users and groups who decide on exports. Empty means the platform admins.',
        },
        {
          path: 'spec.cable',
          label: 'Cable',
          description:
            'Open its UDP port between the gateways: 51840, 4500 for IPsec, or 4804 for VXLAN. A change to or from None interrupts traffic.',
          isRequired: true,
          options: [
            { id: 'wireguard', label: 'WireGuard' },
            { id: 'ipsec', label: 'IPsec' },
            { id: 'vxlan', label: 'VXLAN, unencrypted' },
            { id: 'none', label: 'None: the pod networks are routed already' },
          ],
        },
        !set && {
          path: 'spec.globalnet',
          label: 'Globalnet',
          type: 'switch',
          description: 'Lets members have overlapping ranges. It cannot change later.',
        },
      ]}
      submitLabel={set ? 'Save' : 'Create'}
      submit={(document, hub, options) =>
        set ? saveEdit(hub, kind, set.metadata, document, options) : hub.create(kind, document)
      }
      onClose={onClose}
    />
  );
}

export function setActions(
  set: ClusterSet,
  verbs: string[],
  mayDiagnose: boolean,
): (Action | false | undefined)[] {
  const {
    metadata,
    spec,
    status: { agents, newestAgents },
  } = set;
  const mayEdit = verbs.includes('update');
  const isBehind =
    agents &&
    newestAgents &&
    (agents.version !== newestAgents.version || agents.image !== newestAgents.image);
  return [
    mayDiagnose && {
      label: 'Diagnose',
      open: close => (
        <ActionDialog title={`Diagnose: ${metadata.name}`} onClose={close}>
          <Diagnosis
            kind={kind}
            name={metadata}
            view="diagnosis"
            verdicts={['Nothing is broken', 'Something is broken']}
          />
        </ActionDialog>
      ),
    },
    mayEdit &&
      isBehind &&
      editAction(
        kind,
        { metadata, spec: { ...spec, agents: { ...spec.agents, ...newestAgents } } },
        {
          label: 'Upgrade the agents',
          submitLabel: 'Upgrade',
          intro: `Its members go to chart ${newestAgents.version} with ${newestAgents.image}, one by one. One that fails is rolled back.`,
        },
      ),
    mayEdit && { label: 'Edit', open: close => <SetDialog set={set} onClose={close} /> },
    verbs.includes('rotate') &&
      confirmAction(kind, set, 'rotate', {
        label: 'Rotate broker tokens',
        look: 'menu',
        intro: 'Each member gets a new token for the broker.',
      }),
    verbs.includes('rotate-keys') &&
      ['wireguard', 'ipsec'].includes(spec.cable) &&
      confirmAction(kind, set, 'rotate-keys', {
        label: 'Rotate gateway keys',
        look: 'menu',
        intro: 'Each gateway makes itself a new key.',
      }),
    verbs.includes('delete') &&
      deleteAction({
        kind,
        resource: set,
        label: 'Delete',
        effect: 'Its tunnels and its grants end, and its agents are uninstalled.',
      }),
  ];
}
