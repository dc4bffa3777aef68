import { ResourceName } from '@atoll/backstage-plugin-atoll-common';

/** Names a resource in the queue, in the record of deliveries and on the objects made for it. */
export function resourceKey(kind: string, { name, project }: ResourceName): string {
  return project ? `${kind}/${project}/${name}` : `${kind}/${name}`;
}

export const topics = {
  resource: (kind: string, name: ResourceName) => `resource ${resourceKey(kind, name)}`,
  list: (kind: string, project = '') => `list ${kind}/${project}`,
  connection: (cluster: string) => `connection ${cluster}`,
  deliveriesOf: (owner: string) => `deliveries ${owner}`,
};
