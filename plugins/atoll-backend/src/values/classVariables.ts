import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { Values } from './secretValues';

type HasSpec = Pick<Cluster, 'spec'>;

export const variablesOf = (cluster?: HasSpec): Values => cluster?.spec.provision?.variables ?? {};

export function withVariables<T extends HasSpec>(cluster: T, variables: Values): T {
  const { spec } = cluster;
  if (!spec.provision?.variables) return cluster;
  return { ...cluster, spec: { ...spec, provision: { ...spec.provision, variables } } };
}
