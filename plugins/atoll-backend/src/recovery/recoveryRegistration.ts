import {
  clusterKind,
  outageOf,
  Recovery,
  recoveryKind,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ReconcileContext,
  registerKind,
  RequestContext,
  resourceKey,
} from '@atoll/backstage-plugin-atoll-node';
import {
  builtinTypes,
  describeObject,
  isKubeError,
  KubeType,
  MANAGED_LABEL,
  messageOf,
  ownerOf,
} from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { memoize } from 'lodash';
import { Hub } from '../Hub';
import { parseResourceKey } from '../reconcile/topics';
import { listSome } from '../resources/listSome';

const REFRESH_MS = 2_000;
const MAX_DIFFERENCES = 1_000;

type Difference = NonNullable<Recovery['status']['differences']>[number];

/** What Atoll made for resources that the database no longer has. */
async function findUnknown(
  { store, registry }: Hub,
  cluster: string,
  context: ReconcileContext,
): Promise<Difference[]> {
  const isGlobal = (await store.get(clusterKind, { name: cluster }))?.spec.role === 'global';
  const types: KubeType[] = [
    builtinTypes.namespace,
    ...(isGlobal ? registry.all().flatMap(each => each.revokedWithout?.type ?? []) : []),
  ];
  const unknown: Difference[] = [];
  for (const type of types) {
    for (const object of (
      await context.observe(cluster, type, { labelSelector: MANAGED_LABEL })
    ).items()) {
      const owner = parseResourceKey(ownerOf(object) ?? '');
      if (registry.find(owner.kind) && !(await store.get(owner, owner)))
        unknown.push({
          cluster,
          onResume: 'Stays',
          what: `${describeObject(object)}, made for ${ownerOf(object)}, which the database does not have`,
        });
    }
  }
  return unknown;
}

/** Those from before the hold whose object is gone, and so was taken back after the backup. */
async function findRevoked(
  { store, registry }: Hub,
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

export const recoveryRegistration = (hub: Hub) =>
  registerKind(recoveryKind, {
    writtenByAtoll: 'To end the hold, run "atollctl resume"',
    async reconcile({ spec }, context) {
      const revocable = hub.registry.all().flatMap(each => each.revokedWithout?.type.kind ?? []);
      const differences = hub.fence.held().map((change): Difference => {
        const isRevoked = revocable.some(kind =>
          new RegExp(`^Create ${kind} .* again$`).test(change.what),
        );
        return { ...change, onResume: isRevoked ? 'StaysRevoked' : 'IsWritten' };
      });
      for (const { name } of spec.clusters)
        differences.push(...(await findUnknown(hub, name, context)));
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
        requeueAfterMs: REFRESH_MS,
      };
    },
    actions: {
      resume: {
        forbid: async ({ caller }) =>
          caller.platformRole === 'admin' ? undefined : 'Only platform admins may resume',
        async run(context) {
          const { resource } = context;
          const revoked = await findRevoked(hub, resource, context);
          // One that cannot be marked now starts another hold when it is back.
          await Promise.allSettled(
            resource.spec.clusters.map(async ({ name }) => {
              const cluster = await hub.store.get(clusterKind, { name });
              if (cluster && !outageOf(cluster)) await hub.fence.mark(await context.client(name));
            }),
          );
          // The hold lasts until the resource is gone, and by then the revoked ones are going too.
          return context.commit(
            async resources => {
              for (const each of revoked)
                await hub.registry.require(each.kind).revokedWithout?.revoke(each, resources);
              await resources.delete(recoveryKind, resource.metadata);
              return {};
            },
            `Dropped as revoked: ${listSome(revoked.map(each => resourceKey(each.kind, each.metadata))) || 'nothing'}`,
          );
        },
      },
    },
  });
