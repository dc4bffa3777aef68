import {
  describeResource,
  refuse,
  Resource,
  ResourceKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from './ResourceAccess';

/** For admission: the resource that `field` refers to, unless it is missing or being deleted. */
export async function requireResource<Spec, Status>(
  resources: ResourceReader,
  kind: ResourceKind<Spec, Status>,
  name: ResourceName,
  field: string,
): Promise<Resource<Spec, Status>> {
  const resource = await resources.get(kind, name);
  if (resource && !resource.metadata.deletionTimestamp) return resource;
  const problem = resource ? 'is being deleted' : 'does not exist';
  return refuse(field, `${describeResource(kind.kind, name)} ${problem}`);
}
