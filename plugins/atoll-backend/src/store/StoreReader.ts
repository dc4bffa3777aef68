import { Resource, ResourceKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { ResourceFilter, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { Knex } from 'knex';
import { ResourceCache, Selection } from './ResourceCache';

/** Resources come from memory. `db` is for the other tables. */
export class StoreReader implements ResourceReader {
  constructor(
    readonly db: Knex,
    readonly cache: ResourceCache,
  ) {}

  async get<Spec, Status>(kind: ResourceKind<Spec, Status> | { kind: string }, name: ResourceName) {
    return this.find(kind.kind, name) as Resource<Spec, Status> | undefined;
  }

  async list<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    { where = () => true, ...selection }: ResourceFilter<Spec, Status> = {},
  ) {
    return (this.all(kind, selection) as readonly Resource<Spec, Status>[]).filter(where);
  }

  protected find(kind: string, name: ResourceName): Resource | undefined {
    return this.cache.get(kind, name);
  }

  protected all(kind: string, selection: Selection): readonly Resource[] {
    return this.cache.list(kind, selection);
  }
}
