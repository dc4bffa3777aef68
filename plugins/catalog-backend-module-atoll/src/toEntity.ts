import {
  CALLERS_ANNOTATION,
  CLUSTERS_ANNOTATION,
  DirectoryEntry,
  DNS_NAME_ANNOTATION,
  dnsNameOf,
  KIND_ANNOTATION,
  NAME_ANNOTATION,
  PORTS_ANNOTATION,
  PROJECT_ANNOTATION,
  PROJECT_LABEL,
} from '@atoll/backstage-plugin-atoll-common';
import { ANNOTATION_LOCATION, ANNOTATION_ORIGIN_LOCATION, Entity } from '@backstage/catalog-model';
import { entityNames } from './entityNames';

export const LOCATION = 'atoll:directory';

/** What an entity takes from other entries. */
export interface Neighbours {
  /** The catalog namespace of Atoll's entities. */
  namespace: string;
  owner: string;
  system?: string;
  /** The entity references of its clusters. */
  clusters: string[];
  /** Those of the projects that may call it. */
  callers: string[];
}

/** Makes the Kubernetes tab show all that is in a project's namespaces. */
const workloadsOf = (project: string) => ({
  'backstage.io/kubernetes-label-selector': `${PROJECT_LABEL}=${project}`,
});

interface Shape {
  kind?: 'System';
  name: string;
  title?: string;
  description?: string;
  type?: string;
  annotations?: Record<string, string>;
  dependsOn?: string[];
}

function shapeOf(
  { kind, name, project = '', facts = {} }: DirectoryEntry,
  { namespace, clusters, callers }: Neighbours,
): Shape | undefined {
  const { service, partOf } = facts;
  const where = facts.clusters?.join(', ');
  switch (kind) {
    case 'Cluster': {
      const description = facts.clusterRole === 'global' ? 'The global cluster' : undefined;
      return { name, type: 'kubernetes-cluster', description };
    }
    case 'ClusterSet':
      return {
        name: entityNames.clusterSet(name),
        title: name,
        type: 'cluster-set',
        dependsOn: clusters,
      };
    case 'Project': {
      const annotations = clusters.length ? { [CLUSTERS_ANNOTATION]: clusters.join() } : undefined;
      return { kind: 'System', name, annotations: { ...annotations, ...workloadsOf(name) } };
    }
    case 'ProjectNamespace':
      return {
        name: entityNames.namespace(project, name),
        title: name,
        description: `A namespace on ${where}`,
        type: 'kubernetes-namespace',
        annotations: {
          [PROJECT_ANNOTATION]: project,
          'backstage.io/kubernetes-namespace': name,
          ...workloadsOf(project),
        },
        dependsOn: clusters,
      };
    case 'ExportedService': {
      if (!service) return undefined;
      const dnsName = dnsNameOf({ namespace: service.namespace, service: service.name });
      const ports = service.ports.map(({ port, protocol }) => `${port}/${protocol}`).join();
      return {
        name: entityNames.service(service.clusterSet, service.namespace, service.name),
        // The catalog's own search looks at names and titles only.
        title: dnsName,
        description: `Exported from ${where}`,
        type: 'exported-service',
        annotations: {
          [DNS_NAME_ANNOTATION]: dnsName,
          ...(callers.length > 0 && { [CALLERS_ANNOTATION]: callers.join() }),
          ...(ports && { [PORTS_ANNOTATION]: ports }),
        },
        dependsOn: [
          ...(partOf
            ? [`resource:${namespace}/${entityNames.namespace(partOf, service.namespace)}`]
            : []),
          ...clusters,
        ],
      };
    }
    default:
      return undefined;
  }
}

/** The entity for a directory entry, or nothing for a kind that has none. */
export function toEntity(entry: DirectoryEntry, neighbours: Neighbours): Entity | undefined {
  const { namespace, owner, system } = neighbours;
  const shape = shapeOf(entry, neighbours);
  if (!shape) return undefined;
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: shape.kind ?? 'Resource',
    metadata: {
      namespace,
      name: shape.name,
      title: shape.title,
      description: entry.facts?.description || shape.description,
      annotations: {
        [ANNOTATION_LOCATION]: LOCATION,
        [ANNOTATION_ORIGIN_LOCATION]: LOCATION,
        [KIND_ANNOTATION]: entry.kind,
        [NAME_ANNOTATION]: entry.name,
        ...shape.annotations,
      },
    },
    spec: {
      type: shape.type,
      owner,
      system,
      dependsOn: shape.dependsOn,
    },
  };
}
