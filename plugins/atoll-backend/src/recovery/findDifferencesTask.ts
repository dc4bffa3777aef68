import { clusterKind, Recovery } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  parseResourceKey,
  TaskContext,
  Watched,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, KubeObject, MANAGED_LABEL, ownerOf } from '@atoll/kube';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';
import { WriteHolds } from './WriteHolds';

const REFRESH_MS = 2_000;

type Difference = NonNullable<Recovery['status']['differences']>[number];

interface Parts {
  store: Store;
  registry: KindRegistry;
  holds: WriteHolds;
}

/** What Atoll made for resources that the database no longer has. */
async function findUnknown(
  { store, registry }: Parts,
  { cluster }: TaskContext,
  watched: Watched<KubeObject>,
) {
  const unknown: Difference[] = [];
  for (const object of watched.items()) {
    const owner = parseResourceKey(ownerOf(object) ?? '');
    if (!registry.find(owner.kind) || (await store.get(owner, owner))) continue;
    const what = `${describeObject(object)}, made for ${ownerOf(object)}, which the database does not have`;
    unknown.push({ cluster, onResume: 'Stays', what });
  }
  return unknown;
}

/** How a cluster whose writes are held differs from the database. */
export const findDifferencesTask = (parts: Parts): ClusterTask<object, Difference[]> => ({
  name: 'find-differences',
  async run(_, context) {
    const { cluster } = context;
    const revocable = parts.registry.all().flatMap(each => each.revokedWithout?.type ?? []);
    const output = parts.holds.heldOn(cluster).map((what): Difference => {
      const isRevoked = revocable.some(({ kind }) =>
        new RegExp(`^Create ${kind} .* again$`).test(what),
      );
      return { cluster, what, onResume: isRevoked ? 'StaysRevoked' : 'IsWritten' };
    });
    const isGlobal =
      (await parts.store.get(clusterKind, { name: cluster }))?.spec.role === 'global';
    for (const type of [builtinTypes.namespace, ...(isGlobal ? revocable : [])]) {
      // A cluster in no set lacks some of these kinds.
      const watched = await context
        .watch<KubeObject>(type, { labelSelector: MANAGED_LABEL })
        .catch(() => undefined);
      if (watched) output.push(...(await findUnknown(parts, context, watched)));
    }
    return { output, requeueAfterMs: REFRESH_MS };
  },
});
