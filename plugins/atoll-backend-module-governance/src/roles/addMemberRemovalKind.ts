import {
  clusterKind,
  MemberRemoval,
  memberRemovalKind,
  projectKind,
  ProjectNamespace,
  projectNamespaceKind,
  readyCondition,
  spelledMembersOf,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  boundMembers,
  Dependent,
  notReady,
  ready,
  ReconcileContext,
  registerKind,
  subjectsOf,
} from '@atoll/backstage-plugin-atoll-node';
import { pick } from 'lodash';
import { GovernanceConfig } from '../readGovernanceConfig';
import { demotedMembers } from './planRemoval';
import { roleBindings } from './roleBindings';
import { sweepBindingsTask } from './sweepBindingsTask';

const isSwept = (removal: MemberRemoval) => readyCondition(removal)?.reason === 'Checking';

/** Orders the sweep of one cluster. Without a report, there is nothing left to sweep. */
async function orderSweep(
  { metadata, spec }: MemberRemoval,
  context: ReconcileContext,
  config: GovernanceConfig,
) {
  const { resources } = context;
  const project = await resources.get(
    projectKind,
    { name: metadata.project ?? '' },
    { ignoreStatus: true },
  );
  const cluster = await resources.get(clusterKind, { name: spec.cluster });
  if (!project || !cluster) return undefined;
  const { signIn } = cluster.spec;
  const namespaces = await resources.list(projectNamespaceKind, {
    project: metadata.project,
    ignoreStatus: true,
  });
  const own = new Map(namespaces.map(each => [each.metadata.name, each.spec.members]));
  const membersIn = (name: string) =>
    boundMembers([...spelledMembersOf(project), ...(own.get(name) ?? [])], context);
  const demoted = boundMembers(
    spec.members.map(ref => ({ ref })),
    context,
  ).flatMap(({ ref }) => subjectsOf(ref, signIn));
  return context.ask(spec.cluster, sweepBindingsTask, {
    project: { metadata: pick(project.metadata, 'name', 'uid') },
    namespaces: spec.namespaces.map(name => ({
      name,
      wanted: roleBindings(name, { ...config, members: membersIn(name), signIn }),
    })),
    demoted,
  });
}

/** One removal for each cluster. `edit` tells it from those of other edits. */
function removalsFor(members: string[], namespaces: ProjectNamespace[], edit: string): Dependent[] {
  const places = namespaces
    .filter(({ spec }) => members.length && spec.mode !== 'observe')
    .flatMap(({ metadata, spec }) => spec.clusters.map(({ name }) => ({ name, metadata })));
  return [...Map.groupBy(places, place => place.name)].map(([cluster, there]) => ({
    effect: `their access on ${cluster} ends`,
    isRoutine: true,
    async detach(writer) {
      const metadata = { name: `${cluster}.${edit}`, project: there[0]?.metadata.project };
      const spec = { cluster, members, namespaces: there.map(each => each.metadata.name) };
      await writer.put(memberRemovalKind, { metadata, spec }, { managedBy: 'its project' });
    },
  }));
}

/**
 * Ends the access of a member who is removed, apart from all else that Atoll does in a namespace.
 * So it waits for no quota, pause or hold, and covers the bindings that they made themselves.
 */
export function addMemberRemovalKind(kinds: AtollKindsExtensionPoint, config: GovernanceConfig) {
  kinds.addTask(sweepBindingsTask);
  kinds.addKind(
    registerKind(memberRemovalKind, {
      writtenByAtoll: "Change the project's members instead",
      endAccess: async (removal, context) => void (await orderSweep(removal, context, config)),
      async reconcile(removal, context) {
        const report = await orderSweep(removal, context, config);
        if (report?.error) return notReady('Failed', report.error);
        if (report && !report.isAnswered) return notReady('Progressing', 'Ending their access');
        if (report && !report.output?.isSettled)
          return notReady('Checking', 'Their access has ended');
        await context.resources.delete(memberRemovalKind, removal.metadata);
        return ready('Their access has ended');
      },
    }),
  );

  // A release leaves the bindings as they are, and Atoll could no longer change them.
  kinds.addDeletionBlocker(clusterKind, async ({ metadata }, resources, { release }) =>
    (release ? await resources.list(memberRemovalKind) : [])
      .filter(each => each.spec.cluster === metadata.name && !isSwept(each))
      .map(
        ({ metadata: { project }, spec }) =>
          `it has not yet ended the access of ${spec.members.join(', ')} to project "${project}", which a release would keep. Wait until it answers, or remove it without a release`,
      ),
  );

  kinds.addEditEffects(projectKind, async (before, after, resources) => {
    const { name: project, generation } = after.metadata;
    return removalsFor(
      demotedMembers(spelledMembersOf(before), spelledMembersOf(after)),
      await resources.list(projectNamespaceKind, { project }),
      String(generation),
    );
  });
  kinds.addEditEffects(projectNamespaceKind, async (before, after) =>
    removalsFor(
      demotedMembers(before.spec.members ?? [], after.spec.members ?? []),
      [before],
      `${after.metadata.name}.${after.metadata.resourceVersion}`,
    ),
  );
}
