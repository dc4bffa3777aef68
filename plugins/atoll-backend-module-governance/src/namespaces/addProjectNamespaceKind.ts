import {
  administers,
  clusterSetKind,
  exportRequestKind,
  PROJECT_LABEL,
  projectKind,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  notReady,
  ready,
  registerKind,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes } from '@atoll/kube';
import { effectiveQuota } from '../quota/budget';
import { GovernanceConfig } from '../readGovernanceConfig';
import { admitProjectNamespace } from './admitProjectNamespace';
import { findNameClash } from './nameOwnership';
import { namespaceObjects } from './namespaceObjects';

export function addProjectNamespaceKind(
  kinds: AtollKindsExtensionPoint,
  { clusterRoles }: GovernanceConfig,
): void {
  kinds.addKind(
    registerKind(projectNamespaceKind, {
      forbidWrite(caller, { input, previous }) {
        const project = (input ?? previous)?.metadata.project;
        if (administers(caller, project)) return undefined;
        return `Only admins of project "${project}" may manage its namespaces`;
      },
      admit: ({ input }, resources) => admitProjectNamespace(input, resources),
      publicFacts: ({ metadata, spec }) => ({
        description: spec.description,
        partOf: metadata.project,
        clusters: spec.clusters.map(cluster => cluster.name),
      }),

      async reconcile(namespace, context) {
        const { name, project: projectName = '' } = namespace.metadata;
        const project = await context.resources.get(projectKind, { name: projectName });
        if (!project) return notReady('NoProject', `Project "${projectName}" does not exist`);

        const placed = project.spec.clusters.flatMap(cluster => {
          const quota = effectiveQuota(namespace, cluster);
          return quota ? { name: cluster.name, quota } : [];
        });
        const states = await context.deliver(
          'namespace',
          new Map(
            placed.map(at => [at.name, namespaceObjects(name, project, at.quota, clusterRoles)]),
          ),
        );
        const clusters = [];
        for (const at of placed) {
          const state = states.find(({ cluster }) => cluster === at.name);
          const seen = await context.observe(at.name, builtinTypes.namespace);
          const held = seen.synced
            ? seen.get({ name })?.metadata.labels?.[PROJECT_LABEL] === projectName
            : Boolean(namespace.status.clusters?.find(each => each.name === at.name)?.held);
          clusters.push({ ...at, held, ready: state?.done ?? false, message: state?.error });
        }
        const where = `On ${placed.map(at => at.name).join(', ')}`;
        return { ...(undelivered(states) ?? ready(where)), status: { clusters } };
      },

      // Its grants must end before another project can take the name.
      async finalize({ metadata: { name, project } }, { resources }) {
        const requests = (await resources.list(exportRequestKind, { project })).filter(
          request => request.spec.namespace === name,
        );
        for (const request of requests) await resources.delete(exportRequestKind, request.metadata);
        return requests.length ? 'Withdrawing its exports' : undefined;
      },
    }),
  );

  kinds.addAdmissionCheck(clusterSetKind, async ({ input }, resources) => {
    const clash = findNameClash(await resources.list(projectNamespaceKind), [
      { name: input.metadata.name, clusters: input.spec.clusters },
    ]);
    if (!clash) return;
    refuse(
      'spec.clusters',
      `projects "${clash.first.project}" and "${clash.second.project}" each have a namespace "${clash.first.name}" on these clusters, and in a set one project owns a name`,
    );
  });
}
