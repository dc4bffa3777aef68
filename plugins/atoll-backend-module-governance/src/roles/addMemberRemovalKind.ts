import {
  clusterKind,
  MemberRemoval,
  memberRemovalKind,
  PROJECT_LABEL,
  projectKind,
  projectNamespaceKind,
  readyCondition,
  spelledMembersOf,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AccessContext,
  AtollKindsExtensionPoint,
  notReady,
  ready,
  registerKind,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, ownerOf, REVOCATION } from '@atoll/kube';
import { isReleasedBy } from '../imports/mayImport';
import { GovernanceConfig } from '../readGovernanceConfig';
import { readNamespace, readyClient } from '../readyClient';
import { boundMembers } from './boundMembers';
import { demotedMembers, subjectsToRemove } from './planRemoval';
import { roleBindings, subjectsOf } from './roleBindings';

/** An API server's authorizer learns of a change a moment after it is stored. */
const SETTLE_MS = 1_000;

const isSwept = (removal: MemberRemoval) => readyCondition(removal)?.reason === 'Checking';

/** Takes the members out of the bindings on one cluster, and says whether there were any. */
async function sweep(
  { metadata, spec }: MemberRemoval,
  context: AccessContext,
  config: GovernanceConfig,
): Promise<boolean> {
  const { resources } = context;
  const project = await resources.get(
    projectKind,
    { name: metadata.project ?? '' },
    { ignoreStatus: true },
  );
  const cluster = await resources.get(clusterKind, { name: spec.cluster });
  if (!project || !cluster) return false;
  const { signIn } = cluster.spec;
  const client = await readyClient(context, spec.cluster);
  const members = boundMembers(spelledMembersOf(project), context);
  const demoted = boundMembers(
    spec.members.map(ref => ({ ref })),
    context,
  ).flatMap(({ ref }) => subjectsOf(ref, signIn));

  const sweeps = spec.namespaces.map(async namespace => {
    const live = await readNamespace(context, spec.cluster, namespace);
    const isOurs = live?.metadata.labels?.[PROJECT_LABEL] === metadata.project;
    if (!isOurs && !isReleasedBy(project, live)) return false;
    const wanted = roleBindings(namespace, { ...config, members, signIn });
    const { items } = await client.list(builtinTypes.roleBinding, { namespace });
    const changes = items.map(async binding => {
      const gone = subjectsToRemove(binding, { demoted, wanted });
      if (!gone.length) return false;
      const { resourceVersion } = binding.metadata;
      const subjects = binding.subjects?.filter(each => !gone.includes(each));
      await client.mergePatch(binding, { metadata: { resourceVersion }, subjects }, REVOCATION);
      if (ownerOf(binding) && binding.metadata.name.startsWith('atoll:')) return true;
      const detail = `Took ${gone.map(each => `${each.kind} ${each.name}`).join(', ')} out of ${describeObject(binding)} on ${spec.cluster}, which Atoll did not make`;
      await context.resources.note(projectKind, project.metadata, { verb: 'unbind', detail });
      return true;
    });
    return someOf(changes);
  });
  return someOf(sweeps);
}

/** One that fails holds up no other. */
async function someOf(works: Promise<boolean>[]): Promise<boolean> {
  await Promise.allSettled(works);
  return (await Promise.all(works)).includes(true);
}

/**
 * Ends the access of a member who is removed, apart from all else that Atoll does in a namespace.
 * So it waits for no quota, pause or hold, and covers the bindings that they made themselves.
 */
export function addMemberRemovalKind(kinds: AtollKindsExtensionPoint, config: GovernanceConfig) {
  kinds.addKind(
    registerKind(memberRemovalKind, {
      writtenByAtoll: "Change the project's members instead",
      blocksOnCluster: ({ spec }) => `${spec.cluster} access`,
      async endAccess(removal, context) {
        await sweep(removal, context, config);
      },
      async reconcile(removal, context) {
        // With their last rights, they may have made another binding.
        if ((await sweep(removal, context, config)) || !isSwept(removal))
          return { ...notReady('Checking', 'Their access has ended'), requeueAfterMs: SETTLE_MS };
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
    const members = demotedMembers(before, after);
    if (!members.length) return [];
    const { name: project, generation } = after.metadata;
    const places = (await resources.list(projectNamespaceKind, { project }))
      .filter(({ spec }) => spec.mode !== 'observe')
      .flatMap(({ metadata, spec }) => spec.clusters.map(({ name }) => ({ name, metadata })));
    return [...Map.groupBy(places, place => place.name)].map(([cluster, there]) => ({
      effect: `their access on ${cluster} ends`,
      isRoutine: true,
      async detach(writer) {
        const metadata = { name: `${cluster}.${generation}`, project };
        const spec = { cluster, members, namespaces: there.map(each => each.metadata.name) };
        await writer.put(memberRemovalKind, { metadata, spec }, { managedBy: 'its project' });
      },
    }));
  });
}
