import { ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { resourceKey } from '@atoll/backstage-plugin-atoll-node';

export function parseResourceKey(key: string): ResourceName & { kind: string } {
  const [kind = '', first = '', second] = key.split('/');
  return second === undefined ? { kind, name: first } : { kind, project: first, name: second };
}

export const topics = {
  resource: (kind: string, name: ResourceName) => `resource ${resourceKey(kind, name)}`,
  list: (kind: string, project = '') => `list ${kind}/${project}`,
  groups: 'groups',
  connection: (cluster: string) => `connection ${cluster}`,
  deliveriesOf: (owner: string) => `deliveries ${owner}`,
};
