import {
  ClusterClass,
  clusterKind,
  clusterSetKind,
  isReady,
  Provision,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { configApiRef, useApi } from '@backstage/core-plugin-api';
import { Alert } from '@backstage/ui';
import pick from 'lodash/pick';
import { useNavigate } from 'react-router-dom';
import { useNames } from '../api/queries';
import { Field } from '../forms/Field';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { pathOf, useAtollPath } from '../resources/ResourceLink';
import {
  CLUSTER_LABELS,
  CONTROL_PLANE_REPLICAS,
  ENGINE_MARKS,
  HOSTED_SETTINGS,
  PROVISION,
  variableField,
  VERSION,
  workerPools,
} from './provisionFields';
import { useClasses } from './useClasses';

const CONTROL_PLANE = `${PROVISION}.controlPlane`;

/** Two namespaces may each have a class of one name. */
const idOf = ({ metadata, spec }: ClusterClass) => `${spec.namespace}/${metadata.name}`;

const fromClass = ({ spec }: ClusterClass): Field[] => [
  { ...VERSION, options: spec.versions },
  CONTROL_PLANE_REPLICAS,
  ...spec.variables.map(variableField),
  workerPools(spec.workerClasses),
];

const hosted = (clusters: string[], serviceType?: string): (Field | false)[] => [
  VERSION,
  {
    path: `${CONTROL_PLANE}.managementCluster`,
    label: 'Management cluster',
    options: clusters,
    placeholder: 'The global cluster',
  },
  CONTROL_PLANE_REPLICAS,
  { path: `${CONTROL_PLANE}.dataStore`, label: 'Data store', placeholder: 'The default' },
  {
    path: `${CONTROL_PLANE}.serviceType`,
    label: 'Service type',
    options: ['NodePort', 'ClusterIP'],
    placeholder: 'LoadBalancer',
  },
  Boolean(serviceType) && { path: `${CONTROL_PLANE}.address`, label: 'Address' },
  Boolean(serviceType) && { path: `${CONTROL_PLANE}.port`, label: 'Port', type: 'number' },
  ...HOSTED_SETTINGS,
];

/** Leaves out what was entered for the other kind of control plane, or for another class. */
function provisionOf(
  { controlPlane, workers, variables = {}, ...rest }: Provision,
  chosen?: ClusterClass,
): Provision {
  const shared = pick(rest, 'version', 'clusterSet', 'labels', 'annotations');
  if (controlPlane?.type === 'hosted') return { ...shared, controlPlane };
  return {
    ...shared,
    provider: chosen?.spec.provider,
    class: chosen?.metadata.name,
    classNamespace: chosen?.spec.namespace,
    controlPlane:
      controlPlane?.replicas === undefined ? undefined : { replicas: controlPlane.replicas },
    workers,
    variables: Object.fromEntries(
      Object.entries(variables).filter(([name]) =>
        chosen?.spec.variables.some(each => each.name === name),
      ),
    ),
  };
}

export function CreateDialog({ onClose }: DialogProps) {
  const navigate = useNavigate();
  const pathTo = useAtollPath();
  const mayHost = useApi(configApiRef).getOptionalBoolean(
    'atoll.lifecycle.hostedControlPlanes.enabled',
  );
  const { data: classes = [], error, isPending } = useClasses();
  const sets = useNames(clusterSetKind);
  const clusters = useNames(clusterKind);
  const classOf = (provision: Provision) => classes.find(each => idOf(each) === provision.class);

  function fields({ class: _, ...provision }: Provision, chosen?: ClusterClass): (Field | false)[] {
    const isHosted = provision.controlPlane?.type === 'hosted';
    return [
      { path: 'metadata.name', label: 'Name', isRequired: true },
      CLUSTER_LABELS,
      Boolean(mayHost) && {
        path: `${CONTROL_PLANE}.type`,
        label: 'Control plane',
        options: [{ id: 'hosted', label: 'Hosted by Kamaji (preview)' }],
        placeholder: 'Dedicated',
      },
      !isHosted && {
        path: `${PROVISION}.class`,
        label: 'Class',
        isRequired: true,
        placeholder: isPending ? 'Loading' : undefined,
        description: chosen
          ? isReady(chosen)
            ? undefined
            : readyCondition(chosen)?.message
          : isPending || error || classes.length
            ? undefined
            : 'The global cluster has no ClusterClass.',
        options: classes.map(each => ({
          id: idOf(each),
          label: `${each.metadata.name}, in the namespace ${each.spec.namespace} (${each.spec.infrastructure === 'upi' ? 'upi: on your machines' : 'ipi: makes its machines'})`,
        })),
      },
      ...(isHosted
        ? hosted(clusters, provision.controlPlane?.serviceType)
        : chosen
          ? fromClass(chosen)
          : []),
      { path: `${PROVISION}.clusterSet`, label: 'Cluster set to join', options: sets },
      ...(isHosted || chosen ? ENGINE_MARKS : []),
    ];
  }

  const provision: Provision = { workers: [{ name: 'default', replicas: 1 }] };
  return (
    <FormDialog
      title="Create a cluster"
      initial={{ metadata: {}, spec: { provision } }}
      fields={({ spec }) => fields(spec.provision, classOf(spec.provision))}
      submitLabel="Create"
      submit={async ({ metadata, spec }, hub) => {
        const result = await hub.create(clusterKind, {
          metadata,
          spec: {
            role: 'workload',
            provision: provisionOf(spec.provision, classOf(spec.provision)),
          },
        });
        navigate(pathTo(pathOf(clusterKind.kind, result.resource.metadata)));
        return result;
      }}
      onClose={onClose}
    >
      {error && <Alert status="warning" icon title={error.message} />}
    </FormDialog>
  );
}
