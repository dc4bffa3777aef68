import { Resource, ResourceKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { Knex } from 'knex';
import { keyColumns, ResourceRow, RevisionRow } from './rows';

export class StoreReader implements ResourceReader {
  constructor(readonly db: Knex) {}

  async get<Spec, Status>(kind: ResourceKind<Spec, Status> | { kind: string }, name: ResourceName) {
    const row = await this.db<ResourceRow>('resources')
      .where(keyColumns(kind.kind, name))
      .first('body');
    return row && (JSON.parse(row.body) as Resource<Spec, Status>);
  }

  async list<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    { project }: { project?: string } = {},
  ) {
    const rows = await this.db<ResourceRow>('resources')
      .where(project === undefined ? { kind } : { kind, project })
      .orderBy(['project', 'name'])
      .select('body');
    return rows.map(row => JSON.parse(row.body) as Resource<Spec, Status>);
  }

  async revision(): Promise<number> {
    return Number((await this.db<RevisionRow>('revision').first('value'))?.value);
  }
}
