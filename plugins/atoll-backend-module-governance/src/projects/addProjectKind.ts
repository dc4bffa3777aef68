import {
  administers,
  isReady,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, ready, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { isSame, pausedForMs } from '@atoll/kube';
import { importCandidates } from '../imports/importCandidates';
import { describeContents } from '../namespaces/describeContents';
import { hidePolicySecrets } from '../policy/hidePolicySecrets';
import { refuseFixedFields } from '../policy/refuseFixedFields';
import { budgetStatus } from '../quota/budget';
import { GovernanceConfig } from '../readGovernanceConfig';
import { rolesOfLeavers } from '../roles/rolesOfLeavers';
import { admitProject } from './admitProject';

const PLATFORM_FIELDS = ['clusters', 'policy', 'entityRef'] as const;

export function addProjectKind(kinds: AtollKindsExtensionPoint, config: GovernanceConfig): void {
  kinds.addKind(
    registerKind(projectKind, {
      forbidWrite(caller, { input, previous }) {
        if (!input || !previous)
          return 'Only platform admins may create or delete a project. Anyone can ask for one with a BudgetRequest';
        const { name } = previous.metadata;
        if (!administers(caller, name)) return `Only admins of project "${name}" may change it`;
        const changed = PLATFORM_FIELDS.find(
          field => !isSame(input.spec[field], previous.spec[field]),
        );
        return (
          changed &&
          `Only platform admins may change a project's ${changed === 'clusters' ? 'clusters and budgets. Ask them with a BudgetRequest' : changed}`
        );
      },
      async precheck({ input, input: { spec }, previous }, context) {
        const refs = [spec.owner, spec.entityRef, ...spec.members.map(each => each.ref)];
        const ended = previous ? await rolesOfLeavers(previous, input, context.resources) : [];
        return {
          ...(await hidePolicySecrets(spec, previous?.spec, context)),
          warnings: [...(await context.checkRefs(refs)), ...ended.map(each => each.effect)],
        };
      },
      admit({ input, previous }, resources) {
        refuseFixedFields(previous?.spec.policy?.objects, input.spec.policy?.objects);
        return admitProject(input, resources);
      },
      views: {
        candidates: { read: (project, context) => importCandidates(project, context, config) },
      },
      publicFacts: ({ spec }) => ({
        owner: spec.owner.toLowerCase(),
        description: spec.description,
        entityRef: spec.entityRef,
        clusters: spec.clusters.map(cluster => cluster.name),
      }),

      async reconcile({ metadata, spec }, { resources }) {
        const namespaces = await resources.list(projectNamespaceKind, { project: metadata.name });
        const clusters = spec.clusters.map(cluster => budgetStatus(cluster, namespaces));
        const count = `${namespaces.length} namespace${namespaces.length === 1 ? '' : 's'}`;
        const waiting = namespaces.filter(namespace => !isReady(namespace)).length;
        return {
          ...ready(count),
          // The project itself is in order, and whoever waits for it need not wait for these.
          ...(waiting && {
            reason: 'NamespacesNotReady',
            message: `${count}, ${waiting} not ready`,
          }),
          status: { clusters },
        };
      },

      async finalize({ metadata }, { resources }) {
        const namespaces = await resources.list(projectNamespaceKind, { project: metadata.name });
        const names = namespaces.map(
          each => `${each.metadata.name}${pausedForMs(each) ? ' (paused)' : ''}`,
        );
        return names.length ? `Waiting for its namespaces: ${names.join(', ')}` : undefined;
      },
    }),
  );

  kinds.addEditEffects(projectKind, rolesOfLeavers);
  kinds.addDependents(projectKind, async ({ metadata }, resources, { cascade }) =>
    (await resources.list(projectNamespaceKind, { project: metadata.name })).map(namespace => ({
      effect: `Namespace ${namespace.metadata.name} ${cascade && namespace.spec.mode !== 'observe' ? `is destroyed with ${describeContents(namespace)}` : 'is released: its workloads stay, and its quota, bindings and exports go'}`,
      isRoutine: !cascade,
      detach: writer =>
        writer.delete(projectNamespaceKind, namespace.metadata, { release: !cascade }),
    })),
  );
}
