import {
  clusterKind,
  outageOf,
  Recovery,
  recoveryKind,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import {
  listSome,
  notReady,
  registerKind,
  RequestContext,
  resourceKey,
} from '@atoll/backstage-plugin-atoll-node';
import { isKubeError, KubeType, messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { memoize } from 'lodash';
import { KindRegistry } from '../kinds/KindRegistry';
import { OrderStore } from '../orders/OrderStore';
import { Store } from '../store/Store';
import { findDifferencesTask } from './findDifferencesTask';
import { WriteHolds } from './WriteHolds';

const MAX_DIFFERENCES = 1_000;

interface RecoveryParts {
  store: Store;
  registry: KindRegistry;
  holds: WriteHolds;
  orders: OrderStore;
}

/** Those from before the hold whose object is gone, and so was taken back after the backup. */
async function findRevoked(
  { store, registry }: RecoveryParts,
  { metadata, spec }: Recovery,
  context: RequestContext,
): Promise<Resource[]> {
  const namesOn = memoize(
    async (cluster: string, type: KubeType) => {
      const { items } = await context
        .client(cluster)
        .then(client => client.list(type, { metadataOnly: true }))
        .catch((error: unknown) => {
          if (isKubeError(error, 404)) return { items: [] };
          throw new ConflictError(
            `${cluster} must answer first, to show what was revoked: ${messageOf(error)}`,
          );
        });
      return new Set(items.map(({ metadata: { namespace, name } }) => `${namespace}/${name}`));
    },
    (cluster, type) => `${cluster} ${type.kind}`,
  );
  const revoked = new Set<Resource>();
  for (const { kind, revokedWithout } of registry.all()) {
    if (!revokedWithout) continue;
    for (const resource of await store.list(kind)) {
      if (resource.metadata.creationTimestamp > metadata.creationTimestamp) continue;
      for (const { cluster, namespace, name } of await revokedWithout.placesOf(resource, store)) {
        if (!spec.clusters.some(each => each.name === cluster)) continue;
        const present = await namesOn(cluster, revokedWithout.type);
        if (!present.has(`${namespace}/${name}`)) revoked.add(resource);
      }
    }
  }
  return [...revoked];
}

export function addRecoveryKind(parts: RecoveryParts): void {
  const { store, registry, holds, orders } = parts;
  const findDifferences = findDifferencesTask(parts);
  registry.addTask(findDifferences);
  registry.addKind(
    registerKind(recoveryKind, {
      writtenByAtoll: 'To end the hold, run "atollctl resume"',
      async reconcile({ spec }, context) {
        const differences = spec.clusters.flatMap(
          ({ name }) => context.ask(name, findDifferences, {}).output ?? [],
        );
        const names = listSome(spec.clusters.map(each => each.name));
        const message = `Atoll holds its writes to ${names}, since the database lacks changes that were made there. Review the differences (${differences.length}), and run "atollctl resume"`;
        return {
          ...notReady('Held', message),
          status: { differences: differences.slice(0, MAX_DIFFERENCES) },
          notices: [
            {
              key: 'held',
              to: [],
              title: 'Atoll holds its writes',
              description: `Its database lacks changes that reached the clusters. Review the differences, and run "atollctl resume"`,
              link: '/atoll/overview',
              severity: 'high',
            },
          ],
        };
      },
      // An order from before the resumption could bring back what that has revoked.
      async finalize({ spec }) {
        for (const { name } of spec.clusters) await orders.replan(name);
        return undefined;
      },
      actions: {
        resume: {
          forbid: async ({ caller }) =>
            caller.platformRole === 'admin' ? undefined : 'Only platform admins may resume',
          async run(context) {
            const { resource } = context;
            const revoked = await findRevoked(parts, resource, context);
            // One that cannot be marked now starts another hold when it is back.
            await Promise.allSettled(
              resource.spec.clusters.map(async ({ name }) => {
                const cluster = await store.get(clusterKind, { name });
                if (cluster && !outageOf(cluster)) await holds.mark(await context.client(name));
              }),
            );
            // The hold lasts until the resource is gone, and by then the revoked ones are going too.
            return context.commit(
              async resources => {
                for (const each of revoked)
                  await registry.require(each.kind).revokedWithout?.revoke(each, resources);
                await resources.delete(recoveryKind, resource.metadata);
                return {};
              },
              `Dropped as revoked: ${listSome(revoked.map(each => resourceKey(each.kind, each.metadata))) || 'nothing'}`,
            );
          },
        },
      },
    }),
  );
}
