import { Cluster, ClusterClass, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Field } from '../forms/Field';
import { DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { editAction } from '../resources/resourceActions';
import {
  CONTROL_PLANE_REPLICAS,
  ENGINE_MARKS,
  HOSTED_SETTINGS,
  PROVISION,
  VERSION,
  workerPools,
} from './provisionFields';
import { useClasses } from './useClasses';

interface Change {
  cluster: Cluster;
  label: string;
  intro?: string;
  look?: Action['look'];
  /** A hosted control plane has no class. */
  fields(offers: ClusterClass['spec'] | undefined, classes: ClusterClass[]): (Field | false)[];
}

function ChangeDialog({ cluster, label, intro, fields, onClose }: Change & DialogProps) {
  const { class: name, classNamespace } = cluster.spec.provision ?? {};
  const { data: classes = [] } = useClasses();
  const offers = classes.find(
    ({ metadata, spec }) =>
      metadata.name === name && spec.namespace === (classNamespace ?? spec.namespace),
  )?.spec;
  const offer = { label, submitLabel: label, intro, fields: () => fields(offers, classes) };
  return editAction(clusterKind, cluster, offer).open(onClose);
}

const changeAction = (change: Change): Action => ({
  label: change.label,
  look: change.look,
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
    intro: `It runs ${cluster.status.version ?? cluster.spec.provision?.version}. An upgrade cannot be taken back. Atoll first checks the cluster, and asks again if something would stall or break.`,
    fields: offers => [{ ...VERSION, options: offers?.versions }],
  });

export function engineAction(cluster: Cluster) {
  const { controlPlane, classNamespace = cluster.status.placement?.namespace } =
    cluster.spec.provision ?? {};
  const classField = (classes: ClusterClass[]): Field => ({
    path: `${PROVISION}.class`,
    label: 'Class',
    isRequired: true,
    description: 'With another class, the machines whose templates differ are replaced.',
    options: classes
      .filter(each => each.spec.namespace === classNamespace)
      .map(each => each.metadata.name),
  });
  return changeAction({
    cluster,
    label: "Change the engine's settings",
    look: 'menu',
    fields: (_, classes) => [
      ...(controlPlane?.type === 'hosted' ? HOSTED_SETTINGS : [classField(classes)]),
      ...ENGINE_MARKS,
    ],
  });
}
