import { AccessRequest, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader, setsWith } from '@atoll/backstage-plugin-atoll-node';
import { exportGrantOn } from '../grants/grantsOn';
import { Offer } from './judgeAccess';

/** The set that a request's clusters are in, and the service's export there while it has a grant. */
export async function findOffer(
  { service, clusters }: AccessRequest['spec'],
  resources: ResourceReader,
) {
  const sets = await setsWith(resources, clusters);
  for (const set of sets) {
    const grant = await exportGrantOn(resources, set.metadata.name, service);
    if (!grant) continue;
    const { project = '' } = grant.metadata;
    const name = { project, name: grant.spec.request };
    const request = await resources.get(exportRequestKind, name, { ignoreStatus: true });
    if (!request) continue;
    const offer: Offer = { uid: request.metadata.uid, project, grant: grant.spec };
    return { set, offer };
  }
  return { set: sets.at(0), offer: undefined };
}
