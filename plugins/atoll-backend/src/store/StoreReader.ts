import {
  HistoryEntry,
  Resource,
  ResourceKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { Knex } from 'knex';
import { HistoryRow, keyColumns, ResourceRow, RevisionRow } from './rows';

const HISTORY_LIMIT = 200;

const parseSnapshot = (json: string | null) => (json ? (JSON.parse(json) as Resource) : undefined);

export class StoreReader implements ResourceReader {
  constructor(readonly db: Knex) {}

  async get<Spec, Status>(kind: ResourceKind<Spec, Status>, name: ResourceName) {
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

  /** The newest entries first, those of earlier resources of the same name included. */
  async history({ kind }: ResourceKind, name: ResourceName): Promise<HistoryEntry[]> {
    const rows = await this.db<HistoryRow>('history')
      .where(keyColumns(kind, name))
      .orderBy('revision', 'desc')
      .limit(HISTORY_LIMIT);
    return rows.map(row => ({
      ...row,
      project: row.project || undefined,
      revision: Number(row.revision),
      before: parseSnapshot(row.before),
      after: parseSnapshot(row.after),
    }));
  }

  async revision(): Promise<number> {
    return Number((await this.db<RevisionRow>('revision').first('value'))?.value);
  }
}
