import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { FormDialog } from '../forms/FormDialog';
import { Action } from '../layout/Actions';
import { CopyableText } from '../layout/CopyableText';
import { deleteAction } from '../resources/DeleteDialog';
import { confirmAction, editAction } from '../resources/resourceActions';
import { ImportDialog } from './ImportDialog';
import { engineAction, scaleAction, upgradeAction } from './provisionActions';
import { CLUSTER_LABELS } from './provisionFields';
import { RegisterDialog } from './RegisterDialog';

const joinAction = ({ metadata: { name }, status }: Cluster): Action => ({
  label: 'Add a worker',
  open: close => (
    <FormDialog
      title={`Add a worker: ${name}`}
      initial={{}}
      fields={() => []}
      submitLabel="Make the command"
      submit={async (_, hub) => ({ ...(await hub.workerJoin(name)), warnings: [] })}
      showResult={({ command }) => (
        <>
          <div>Run this as root on each machine, within an hour.</div>
          <CopyableText isBlock text={command} />
        </>
      )}
      onClose={close}
    >
      The machine needs containerd, and kubeadm and a kubelet of {status.version}.
    </FormDialog>
  ),
});

export function clusterActions(cluster: Cluster, verbs: string[]) {
  const { metadata, spec, status } = cluster;
  const mayEdit = verbs.includes('update');
  const isMade = spec.role === 'workload';
  const isHosted = spec.provision?.controlPlane?.type === 'hosted';
  const isRegistered = status.connection?.mode === 'registered';
  return [
    mayEdit && isMade && scaleAction(cluster),
    mayEdit && isMade && status.identity !== undefined && upgradeAction(cluster),
    mayEdit && isMade && engineAction(cluster),
    verbs.includes('join-command') &&
      isHosted &&
      status.version !== undefined &&
      joinAction(cluster),
    mayEdit &&
      editAction(clusterKind, cluster, {
        label: 'Edit',
        fields: () => [
          { path: 'spec.description', label: 'Description' },
          { path: 'spec.owner', label: 'Owner', placeholder: 'group:default/platform' },
          CLUSTER_LABELS,
          {
            path: 'spec.links',
            label: 'Links',
            items: {
              noun: 'link',
              blank: {},
              fields: at => [
                { path: `${at}.title`, label: 'Title' },
                { path: `${at}.url`, label: 'Address' },
              ],
            },
          },
        ],
      }),
    verbs.includes('rotate') &&
      status.identity !== undefined &&
      confirmAction(clusterKind, cluster, 'rotate', {
        label: 'Rotate the token',
        look: 'menu',
        intro: 'Atoll makes itself a new token there, and ends the old one.',
      }),
    mayEdit &&
      !isMade &&
      ({
        label: isRegistered ? 'Register again' : 'Import again',
        look: 'menu',
        open: close =>
          isRegistered ? (
            <RegisterDialog name={metadata.name} onClose={close} />
          ) : (
            <ImportDialog again={cluster} onClose={close} />
          ),
      } satisfies Action),
    verbs.includes('delete') &&
      deleteAction({
        kind: clusterKind,
        resource: cluster,
        ...(isMade
          ? {
              label: 'Delete',
              effect: 'Its engine destroys the cluster.',
              release: 'Leave it running, and only stop managing it',
            }
          : {
              label: 'Remove',
              effect:
                'Atoll takes its agents and its account away. The cluster and its workloads stay.',
              release: "Keep the teams' quotas, bindings and policies there",
            }),
      }),
  ];
}
