import { ClusterSet, ExportGrant, ExportRequest } from '@atoll/backstage-plugin-atoll-common';
import { Placements, WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes } from '@atoll/kube';
import { MeshConfig } from '../../readMeshConfig';

/** No project owns such a namespace, so only platform admins ask for its exports. */
export const isPlatformExport = (
  { spec }: { spec: { namespace: string } },
  { platformNamespaces }: MeshConfig,
) => platformNamespaces.includes(spec.namespace);

/** A member imports a service only into a namespace of its name. The platform may fill it later, so it stays. */
export function consumerNamespaces(
  { metadata, spec }: ExportRequest,
  set: ClusterSet,
  grants: ExportGrant[],
): Placements {
  const wanted: WantedObject = {
    manifest: { ...builtinTypes.namespace, metadata: { name: spec.namespace } },
    ...{ ifTaken: 'share', custody: 'data', incarnation: `${metadata.generation}` },
  };
  const granted = grants.flatMap(grant => grant.spec.consumers ?? []);
  const consumers = [...(spec.consumers ?? set.spec.clusters), ...granted].filter(
    at => !spec.clusters.includes(at),
  );
  return new Map(consumers.map(cluster => [cluster, [wanted]]));
}
