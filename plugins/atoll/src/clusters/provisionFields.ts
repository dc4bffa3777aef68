import { ClusterClass } from '@atoll/backstage-plugin-atoll-common';
import { Field } from '../forms/Field';

export const PROVISION = 'spec.provision';

export const VERSION: Field = {
  path: `${PROVISION}.version`,
  label: 'Kubernetes version',
  placeholder: 'v1.34.3',
  isRequired: true,
};

export const CONTROL_PLANE_REPLICAS: Field = {
  path: `${PROVISION}.controlPlane.replicas`,
  label: 'Control plane replicas',
  type: 'number',
  placeholder: 'The default',
};

export const workerPools = (classes?: string[]): Field => ({
  path: `${PROVISION}.workers`,
  label: 'Worker pools',
  description: 'Give each a number of machines, or bounds for the Cluster Autoscaler.',
  items: {
    noun: 'pool',
    blank: { replicas: 1 },
    fields: at => [
      { path: `${at}.name`, label: 'Pool', isRequired: true },
      {
        path: `${at}.replicas`,
        label: 'Machines',
        type: 'number',
        placeholder: 'Autoscaled',
        excludes: `${at}.autoscale`,
      },
      {
        path: `${at}.autoscale.min`,
        label: 'Autoscale from',
        type: 'number',
        isOptionalPart: true,
        excludes: `${at}.replicas`,
      },
      {
        path: `${at}.autoscale.max`,
        label: 'Autoscale to',
        type: 'number',
        isOptionalPart: true,
        excludes: `${at}.replicas`,
      },
      { path: `${at}.class`, label: 'Worker class', options: classes, placeholder: 'The default' },
      { path: `${at}.failureDomain`, label: 'Failure domain', placeholder: 'Any' },
      { path: `${at}.labels`, label: 'Node labels', type: 'pairs', placeholder: 'disk: ssd' },
      {
        path: `${at}.taints`,
        label: 'Taints',
        type: 'yaml',
        description: 'A YAML list. Each has a key and an effect, and may have a value.',
        placeholder: '- key: gpu\n  effect: NoSchedule',
      },
    ],
  },
});

export const CLUSTER_LABELS: Field = {
  path: 'metadata.labels',
  label: 'Labels',
  type: 'pairs',
  placeholder: 'env: prod',
  description: 'Upgrades and rollouts, such as that of a CNI, select clusters by these.',
};

export const ENGINE_MARKS: Field[] = [
  {
    path: `${PROVISION}.labels`,
    label: "Labels for the engine's object",
    type: 'pairs',
    placeholder: 'cloud-provider: azure',
    description: 'Add-on controllers, such as ClusterResourceSet, select clusters by these.',
  },
  { path: `${PROVISION}.annotations`, label: "Annotations for the engine's object", type: 'pairs' },
];

export const HOSTED_SETTINGS: Field[] = [
  {
    path: `${PROVISION}.controlPlane.serviceAnnotations`,
    label: 'Annotations for its Service',
    type: 'pairs',
    description: 'Such as to ask for an internal load balancer.',
  },
  {
    path: `${PROVISION}.controlPlane.certSANs`,
    label: 'More names for its certificate',
    type: 'yaml',
    placeholder: '- api.example.com',
  },
  {
    path: `${PROVISION}.controlPlane.cgroupDriver`,
    label: "The workers' cgroup driver",
    options: ['cgroupfs'],
    placeholder: 'systemd',
  },
];

function yamlHint({ type, items, properties }: Record<string, unknown>) {
  const keys = Object.keys(
    properties ?? (items as { properties?: object } | undefined)?.properties ?? {},
  );
  const form = type === 'array' ? 'A YAML list, with "- " before each item' : 'YAML';
  return keys.length ? `${form}. Its keys: ${keys.join(', ')}.` : `${form}.`;
}

/** What is neither a choice, a text, a number nor a switch is typed as YAML. */
export function variableField({
  name,
  required,
  schema,
}: ClusterClass['spec']['variables'][number]): Field {
  const { type, description, default: preset, example } = schema;
  const options = type === 'string' ? (schema.enum as string[] | undefined) : undefined;
  const hint = preset ?? example;
  const shown = typeof hint === 'string' ? hint : JSON.stringify(hint);
  const types: Record<string, Field['type']> = {
    string: undefined,
    integer: 'number',
    number: 'number',
    boolean: 'switch',
  };
  return {
    path: `${PROVISION}.variables${/^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`}`,
    label: name,
    type: String(type) in types ? types[String(type)] : 'yaml',
    options,
    description: [description, String(type) in types ? undefined : yamlHint(schema)]
      .filter(each => typeof each === 'string')
      .join(' '),
    placeholder: preset === undefined ? shown : `Default: ${shown}`,
    preset,
    isRequired: required && preset === undefined && type !== 'boolean',
  };
}
