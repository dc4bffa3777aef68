import { Cluster, ClusterClass, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Field } from '../forms/Field';
import { DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { editAction } from '../resources/resourceActions';
import { CONTROL_PLANE_REPLICAS, VERSION, workerPools } from './provisionFields';
import { useClasses } from './useClasses';

interface Change {
  cluster: Cluster;
  label: string;
  intro?: string;
  /** A hosted control plane has no class. */
  fields(offers?: ClusterClass['spec']): (Field | false)[];
}

function ChangeDialog({ cluster, label, intro, fields, onClose }: Change & DialogProps) {
  const { class: name, classNamespace } = cluster.spec.provision ?? {};
  const offers = useClasses().data?.find(
    ({ metadata, spec }) =>
      metadata.name === name && spec.namespace === (classNamespace ?? spec.namespace),
  )?.spec;
  const offer = { label, submitLabel: label, intro, fields: () => fields(offers) };
  return editAction(clusterKind, cluster, offer).open(onClose);
}

const changeAction = (change: Change): Action => ({
  label: change.label,
  open: close => <ChangeDialog {...change} onClose={close} />,
});

export const scaleAction = (cluster: Cluster) =>
  changeAction({
    cluster,
    label: 'Scale',
    fields: offers => [
      CONTROL_PLANE_REPLICAS,
      cluster.spec.provision?.controlPlane?.type !== 'hosted' && workerPools(offers?.workerClasses),
    ],
  });

export const upgradeAction = (cluster: Cluster) =>
  changeAction({
    cluster,
    label: 'Upgrade',
    intro: `It runs ${cluster.status.version ?? cluster.spec.provision?.version}. An upgrade cannot be taken back.`,
    fields: offers => [{ ...VERSION, options: offers?.versions }],
  });
