import { AuthService } from '@backstage/backend-plugin-api';
import { Entity, GroupEntity, parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { ResponseError } from '@backstage/errors';
import { CatalogService } from '@backstage/plugin-catalog-node';
import { SnapshotRow } from '../store/rows';
import { Store } from '../store/Store';

const SNAPSHOT = 'groups';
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
  #json = '[]';
  #byParent = new Map<string, Edge[]>();
  #byChild = new Map<string, Edge[]>();

  private constructor(
    private readonly store: Store,
    private readonly services: Services,
    readonly refreshMs: number,
  ) {}

  static async open(store: Store, services: Services, refreshMs: number): Promise<GroupTree> {
    const tree = new GroupTree(store, services, refreshMs);
    const row = await store.db<SnapshotRow>('snapshots').where({ name: SNAPSHOT }).first();
    if (row) tree.#adopt(row.body);
    return tree;
  }

  withParents(refs: string[]): Set<string> {
    return reachable(refs, ref => this.#byChild.get(ref)?.map(([parent]) => parent));
  }

  withSubgroups(group: string): string[] {
    return [...reachable([group], ref => this.#byParent.get(ref)?.map(([, child]) => child))];
  }

  /** Whether anything changed. */
  async refresh(): Promise<boolean> {
    const { catalog, auth } = this.services;
    const credentials = await auth.getOwnServiceCredentials();
    const groups = await catalog
      .getEntities({ filter: { kind: 'Group' }, fields: FIELDS }, { credentials })
      .catch((error: unknown) => {
        // That is the answer of a portal without a catalog.
        if (error instanceof ResponseError && error.statusCode === 404) return undefined;
        throw error;
      });
    const body = groups && JSON.stringify(groups.items.flatMap(edgesOf).sort());
    if (!body || body === this.#json) return false;
    await this.store
      .db<SnapshotRow>('snapshots')
      .insert({ name: SNAPSHOT, body })
      .onConflict('name')
      .merge();
    this.#adopt(body);
    return true;
  }

  #adopt(json: string): void {
    const edges = JSON.parse(json) as Edge[];
    this.#json = json;
    this.#byParent = Map.groupBy(edges, ([parent]) => parent);
    this.#byChild = Map.groupBy(edges, ([, child]) => child);
  }
}
