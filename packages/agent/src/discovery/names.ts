import { parseServiceKey, serviceKey } from '@atoll/broker';
import { hashOf, KubeObject, ownerOf } from '@atoll/kube';

const MAX_LABEL_LENGTH = 63;
const HASH_LENGTH = 12;
const IMPORT_OWNER = 'import/';

export interface ServiceName {
  namespace: string;
  service: string;
}

/** The key of the service that this object is named after. */
export function keyOfObject({ metadata }: KubeObject): string {
  return serviceKey({ namespace: metadata.namespace ?? '', service: metadata.name });
}

/** A DNS label that shows the service, and differs whenever the service or `parts` do. */
export function importedName(service: string, ...parts: string[]): string {
  const readable = `atoll-${service}`.slice(0, MAX_LABEL_LENGTH - HASH_LENGTH - 1);
  return `${readable}-${hashOf([service, ...parts], HASH_LENGTH)}`;
}

export const serviceRecordName = (cluster: string, name: ServiceName) =>
  `${cluster}.${serviceKey(name)}`;

export const endpointsRecordName = (cluster: string, name: ServiceName, slice: string) =>
  `${serviceRecordName(cluster, name)}.${hashOf(slice, HASH_LENGTH)}`;

export const importOwner = (key: string) => `${IMPORT_OWNER}${key}`;

/** The key of the import that this object was made for, if it was. */
export function importKeyOf(object: KubeObject): string | undefined {
  const owner = ownerOf(object);
  const key = owner?.startsWith(IMPORT_OWNER) ? owner.slice(IMPORT_OWNER.length) : undefined;
  // An annotation copied into another namespace says nothing about the import.
  return key && parseServiceKey(key).namespace === object.metadata.namespace ? key : undefined;
}
