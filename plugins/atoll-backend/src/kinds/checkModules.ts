import {
  accessRequestKind,
  clusterKind,
  clusterSetKind,
  clusterUpgradeKind,
  describeResource,
  exportGrantKind,
  exportRequestKind,
  isDraft,
  memberRemovalKind,
  projectKind,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { listSome, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { KindRegistry } from './KindRegistry';

interface Module {
  name: string;
  /** A kind that it registers. */
  adds: Pick<ResourceKind, 'kind'>;
  dependents(resources: ResourceReader): Promise<Resource[]>[];
}

const MODULES: Module[] = [
  {
    name: 'governance',
    adds: projectKind,
    dependents: resources => [resources.list(projectKind), resources.list(memberRemovalKind)],
  },
  {
    name: 'lifecycle',
    adds: clusterUpgradeKind,
    dependents: resources => [
      resources.list(clusterKind, { where: ({ spec }) => spec.role === 'workload' }),
    ],
  },
  {
    name: 'mesh',
    adds: clusterSetKind,
    dependents: resources => [
      resources.list(clusterSetKind),
      resources.list(exportRequestKind, { where: request => !isDraft(request) }),
      resources.list(accessRequestKind),
      resources.list(exportGrantKind),
    ],
  },
];

/**
 * A module guards the edits and deletions of other modules' kinds too. Without it, a cluster could be
 * destroyed with a team's namespace, or a namespace's next owner inherit its exports.
 */
export async function checkModules(resources: ResourceReader, registry: KindRegistry) {
  const problems = [];
  for (const module of MODULES.filter(({ adds }) => !registry.find(adds.kind))) {
    const found = (await Promise.all(module.dependents(resources))).flat();
    const names = listSome(found.map(each => describeResource(each.kind, each.metadata)));
    if (found.length)
      problems.push(`Add @atoll/backstage-plugin-atoll-backend-module-${module.name} for ${names}`);
  }
  if (!problems.length) return;
  throw new Error(
    `Atoll's database has resources whose module is not in the backend. ${problems.join('. ')}. To do without a module, delete its resources first`,
  );
}
