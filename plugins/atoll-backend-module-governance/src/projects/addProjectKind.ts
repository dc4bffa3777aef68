import {
  administers,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, ready, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { hashOf } from '@atoll/kube';
import { budgetStatus } from '../quota/budget';
import { admitProject } from './admitProject';

export function addProjectKind(kinds: AtollKindsExtensionPoint): void {
  kinds.addKind(
    registerKind(projectKind, {
      forbidWrite(caller, { input, previous }) {
        if (!input || !previous) return 'Only platform admins may create or delete a project';
        const { name } = previous.metadata;
        if (!administers(caller, name)) return `Only admins of project "${name}" may change it`;
        if (hashOf(input.spec.clusters, 64) !== hashOf(previous.spec.clusters, 64)) {
          return "Only platform admins may change a project's clusters and budgets";
        }
        if (input.spec.entityRef !== previous.spec.entityRef)
          return 'Only platform admins may tie a project to an entity';
        return undefined;
      },
      admit: ({ input }, resources) => admitProject(input, resources),
      publicFacts: ({ spec }) => ({
        owner: spec.owner,
        description: spec.description,
        entityRef: spec.entityRef,
        clusters: spec.clusters.map(cluster => cluster.name),
      }),

      async reconcile({ metadata, spec }, { resources }) {
        const namespaces = await resources.list(projectNamespaceKind, { project: metadata.name });
        const clusters = spec.clusters.map(cluster => budgetStatus(cluster, namespaces));
        const count = `${namespaces.length} namespace${namespaces.length === 1 ? '' : 's'}`;
        return { ...ready(count), status: { clusters } };
      },

      async finalize({ metadata }, { resources }) {
        const namespaces = await resources.list(projectNamespaceKind, { project: metadata.name });
        const names = namespaces.map(namespace => namespace.metadata.name);
        return names.length ? `Waiting for its namespaces: ${names.join(', ')}` : undefined;
      },
    }),
  );

  kinds.addDependents(projectKind, async ({ metadata }, resources, { cascade }) =>
    (await resources.list(projectNamespaceKind, { project: metadata.name })).map(namespace => ({
      effect: `Namespace ${namespace.metadata.name} ${cascade ? 'is destroyed with everything in it' : 'is released: its workloads stay, and its quota, bindings and exports go'}`,
      isRoutine: !cascade,
      detach: writer =>
        writer.delete(projectNamespaceKind, namespace.metadata, { release: !cascade }),
    })),
  );
}
