import { ResourceName } from '@atoll/backstage-plugin-atoll-common';

/** Names a resource in the queue, in the record of deliveries and on the objects made for it. */
export function resourceKey(kind: string, { name, project }: ResourceName): string {
  return project ? `${kind}/${project}/${name}` : `${kind}/${name}`;
}

export function parseResourceKey(key: string): ResourceName & { kind: string } {
  const [kind = '', first = '', second] = key.split('/');
  return second === undefined ? { kind, name: first } : { kind, project: first, name: second };
}
