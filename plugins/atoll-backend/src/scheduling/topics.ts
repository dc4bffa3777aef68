import { ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { resourceKey } from '@atoll/backstage-plugin-atoll-node';

export const topics = {
  resource: (kind: string, name: ResourceName) => `resource ${resourceKey(kind, name)}`,
  list: (kind: string, project = '') => `list ${kind}/${project}`,
  named: (kind: string, name: string) => `named ${kind}/${name}`,
  indexed: (kind: string, index: string, key: string) => `indexed ${kind}/${index}/${key}`,
  /** The changes under a topic that are more than one of status. */
  intent: (topic: string) => `intent ${topic}`,
  groups: 'groups',
  connection: (cluster: string) => `connection ${cluster}`,
  holdEnded: 'hold ended',
};
