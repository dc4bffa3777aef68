import { describeResource, Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { Dependent } from './KindRegistration';

/** What the removal of a cluster does to a resource. Without a `spec`, nothing of it is left. */
export function losingCluster<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  { metadata }: Resource<Spec, Status>,
  spec: Spec | undefined,
): Dependent {
  return {
    effect: `${describeResource(kind.kind, metadata)} ${spec ? 'loses the cluster' : 'ends, since it has no other cluster'}`,
    detach: writer =>
      spec ? writer.amend(kind, metadata, spec) : writer.delete(kind, metadata, { release: true }),
  };
}
