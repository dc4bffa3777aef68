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
  items: {
    noun: 'pool',
    blank: { replicas: 1 },
    fields: at => [
      { path: `${at}.name`, label: 'Pool', isRequired: true },
      { path: `${at}.replicas`, label: 'Machines', type: 'number', isRequired: true },
      { path: `${at}.class`, label: 'Worker class', options: classes, placeholder: 'The default' },
    ],
  },
});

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
    description: typeof description === 'string' ? description : undefined,
    placeholder: preset === undefined ? shown : `Default: ${shown}`,
    preset,
    isRequired: required && preset === undefined && type !== 'boolean',
  };
}
