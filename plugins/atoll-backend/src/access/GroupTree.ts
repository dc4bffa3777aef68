import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { backoffMs, messageOf } from '@atoll/kube';
import { AuthService, LoggerService } from '@backstage/backend-plugin-api';
import {
  Entity,
  GroupEntity,
  parseEntityRef,
  RELATION_MEMBER_OF,
  stringifyEntityRef,
} from '@backstage/catalog-model';
import { ResponseError } from '@backstage/errors';
import { CatalogService } from '@backstage/plugin-catalog-node';
import { SnapshotRow } from '../store/rows';
import { Store } from '../store/Store';

const FIELDS = ['kind', 'metadata.name', 'metadata.namespace', 'spec.parent', 'spec.children'];

type Edge = [parent: string, child: string];
type Services = { catalog: CatalogService; auth: AuthService };

function edgesOf(group: Entity): Edge[] {
  const { parent, children = [] } = (group.spec ?? {}) as Partial<GroupEntity['spec']>;
  const defaults = { defaultKind: 'group', defaultNamespace: group.metadata.namespace };
  const full = (ref: string) => stringifyEntityRef(parseEntityRef(ref, defaults));
  const self = stringifyEntityRef(group);
  return [
    ...(parent ? [[full(parent), self] as Edge] : []),
    ...children.map((child): Edge => [self, full(child)]),
  ];
}

/** A Set visits what is added while it is walked, and nothing twice, so a cycle ends. */
function reachable(from: string[], next: (ref: string) => string[] | undefined): Set<string> {
  const found = new Set(from);
  for (const ref of found) next(ref)?.forEach(each => found.add(each));
  return found;
}

/** How the catalog's groups nest. The last good copy is stored, so an outage takes no role away. */
export class GroupTree {
  readonly events = new EventEmitter<{ change: [] }>();
  #json: Record<string, string> = { groups: '[]', spellings: '[]' };
  #spellings = new Map<string, string>();
  #byParent = new Map<string, Edge[]>();
  #byChild = new Map<string, Edge[]>();
  readonly #byUser = new Map<string, Promise<Set<string>>>();

  private constructor(
    private readonly store: Store,
    private readonly services: Services,
    readonly refreshMs: number,
  ) {}

  static async open(store: Store, services: Services, refreshMs: number): Promise<GroupTree> {
    const tree = new GroupTree(store, services, refreshMs);
    const rows = await store.db<SnapshotRow>('snapshots').whereIn('name', Object.keys(tree.#json));
    tree.#adopt(rows);
    return tree;
  }

  withParents(refs: string[]): Set<string> {
    return reachable(refs, ref => this.#byChild.get(ref)?.map(([parent]) => parent));
  }

  withSubgroups(group: string): string[] {
    const below = reachable([group], ref => this.#byParent.get(ref)?.map(([, child]) => child));
    return [...below].map(ref => this.#spellings.get(ref) ?? ref);
  }

  /** The groups that the catalog has a user in, at most `refreshMs` ago. While it is down, there are none. */
  groupsOf(user: string): Promise<Set<string>> {
    const known = this.#byUser.get(user);
    if (known) return known;
    const groups = this.#readGroupsOf(user).catch(() => new Set<string>());
    this.#byUser.set(user, groups);
    setTimeout(() => this.#byUser.delete(user), this.refreshMs).unref();
    return groups;
  }

  /** Every replica decides who may do what, so each reads the catalog for itself. */
  async follow(signal: AbortSignal, logger: LoggerService): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      failures = await this.#refresh().then(
        () => 0,
        (error: unknown) => {
          if (!signal.aborted) logger.warn(`The catalog's groups: ${messageOf(error)}`);
          return failures + 1;
        },
      );
      const ms = failures ? backoffMs(failures, this.refreshMs) : this.refreshMs;
      await delay(ms, undefined, { signal }).catch(() => {});
    }
  }

  async #readGroupsOf(user: string): Promise<Set<string>> {
    const { catalog, auth } = this.services;
    const { items } = await catalog.getEntitiesByRefs(
      { entityRefs: [user], fields: ['relations'] },
      { credentials: await auth.getOwnServiceCredentials() },
    );
    const relations = items[0]?.relations?.filter(each => each.type === RELATION_MEMBER_OF) ?? [];
    return this.withParents(relations.map(each => each.targetRef.toLowerCase()));
  }

  async #refresh(): Promise<void> {
    const { catalog, auth } = this.services;
    const credentials = await auth.getOwnServiceCredentials();
    const groups = await catalog
      .getEntities({ filter: { kind: 'Group' }, fields: FIELDS }, { credentials })
      .catch((error: unknown) => {
        // That is the answer of a portal without a catalog.
        if (error instanceof ResponseError && error.statusCode === 404) return undefined;
        throw error;
      });
    if (!groups) return;
    const spellings = groups.items
      .map(({ metadata: { namespace = 'default', name } }) => `group:${namespace}/${name}`)
      .filter(ref => ref !== ref.toLowerCase());
    const rows = [
      { name: 'groups', body: JSON.stringify(groups.items.flatMap(edgesOf).sort()) },
      { name: 'spellings', body: JSON.stringify(spellings.sort()) },
    ];
    if (rows.every(({ name, body }) => body === this.#json[name])) return;
    await this.store.db<SnapshotRow>('snapshots').insert(rows).onConflict('name').merge();
    this.#adopt(rows);
    this.events.emit('change');
  }

  #adopt(rows: SnapshotRow[]): void {
    for (const { name, body } of rows) this.#json[name] = body;
    const edges = JSON.parse(this.#json.groups ?? '') as Edge[];
    this.#byParent = Map.groupBy(edges, ([parent]) => parent);
    this.#byChild = Map.groupBy(edges, ([, child]) => child);
    const spellings = JSON.parse(this.#json.spellings ?? '') as string[];
    this.#spellings = new Map(spellings.map(ref => [ref.toLowerCase(), ref]));
  }
}
