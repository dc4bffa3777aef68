import { PROJECT_LABEL, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, isReleasedBy, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, ownerOf, RoleBinding, Subject } from '@atoll/kube';
import { subjectsToRemove } from './planRemoval';

/** An API server's authorizer learns of a change a moment after it is stored. */
const SETTLE_MS = 1_000;

interface SweepOrder {
  project: { metadata: { name: string; uid: string } };
  /** With Atoll's bindings, as they should be now. */
  namespaces: { name: string; wanted: RoleBinding[] }[];
  demoted: Subject[];
}

interface SweepReport {
  /** When the members may last have had a right. */
  endedAt: number;
  isSettled: boolean;
}

/** One that fails blocks no other. */
async function someOf(works: Promise<boolean>[]): Promise<boolean> {
  await Promise.allSettled(works);
  return (await Promise.all(works)).includes(true);
}

/** Says whether the members were in any binding. */
async function sweep(
  { project, namespaces, demoted }: SweepOrder,
  context: TaskContext,
): Promise<boolean> {
  const client = await context.client();
  // A watch that fails runs this again as soon as the cluster is back.
  void context.watch(builtinTypes.namespace).catch(() => {});
  const sweeps = namespaces.map(async ({ name: namespace, wanted }) => {
    const live = await client.get(builtinTypes.namespace, { name: namespace });
    const isOurs = live?.metadata.labels?.[PROJECT_LABEL] === project.metadata.name;
    if (!isOurs && !isReleasedBy(project, live)) return false;
    const { items } = await client.list(builtinTypes.roleBinding, { namespace });
    const changes = items.map(async binding => {
      const gone = subjectsToRemove(binding, { demoted, wanted });
      if (!gone.length) return false;
      const { resourceVersion } = binding.metadata;
      const subjects = binding.subjects?.filter(each => !gone.includes(each));
      await context.permitRevocation();
      await client.mergePatch(binding, { metadata: { resourceVersion }, subjects });
      if (ownerOf(binding) && binding.metadata.name.startsWith('atoll:')) return true;
      const detail = `Took ${gone.map(each => `${each.kind} ${each.name}`).join(', ')} out of ${describeObject(binding)} on ${context.cluster}, which Atoll did not make`;
      await context.note(
        { kind: projectKind.kind, name: project.metadata.name },
        { verb: 'unbind', detail },
      );
      return true;
    });
    return someOf(changes);
  });
  return someOf(sweeps);
}

/** Takes members out of the bindings on one cluster, and looks again: with their last rights, they may have made another. */
export const sweepBindingsTask: ClusterTask<SweepOrder, SweepReport> = {
  name: 'sweep-bindings',
  async run(order, context) {
    const startedAt = Date.now();
    const last = (await sweep(order, context)) ? undefined : context.previous;
    const endedAt = last?.endedAt ?? Date.now();
    const isSettled = startedAt - endedAt >= SETTLE_MS;
    return { output: { endedAt, isSettled }, requeueAfterMs: isSettled ? undefined : SETTLE_MS };
  },
};
