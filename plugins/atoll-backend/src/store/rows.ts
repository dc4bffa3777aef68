import { ResourceName } from '@atoll/backstage-plugin-atoll-common';

/** The PostgreSQL driver returns a 64-bit integer as text. */
type BigInteger = number | string;

export interface KeyColumns {
  kind: string;
  project: string;
  name: string;
}

export interface RevisionRow {
  id: number;
  value: BigInteger;
}

export interface ResourceRow extends KeyColumns {
  body: string;
  revision: BigInteger;
}

export interface HistoryRow extends KeyColumns {
  revision: BigInteger;
  verb: string;
  actor: string;
  time: string;
  uid: string;
  detail: string | null;
  before: string | null;
  after: string | null;
}

export interface CredentialRow {
  cluster: string;
  key_id: string;
  sealed: string;
}

export interface DeliveryRow {
  owner: string;
  part: string;
  cluster: string;
  object: string;
  body: string;
}

export function keyColumns(kind: string, { name, project = '' }: ResourceName): KeyColumns {
  return { kind, project, name };
}

export interface JoinTokenRow {
  cluster: string;
  hash: string;
  expires_at: string;
  issued_by: string;
}

export interface ConnectorRow {
  cluster: string;
  key_hash: string;
  replica_url: string | null;
}

export interface NoticeRow {
  owner: string;
  key: string;
  /** Null once it is sent. */
  body: string | null;
}

export interface RefusalRow extends KeyColumns {
  actor: string;
  time: string;
  detail: string;
}

export interface SnapshotRow {
  name: string;
  body: string;
}

export interface SecretRow {
  reference: string;
  key_id: string;
  sealed: string;
}

export interface ChartRow {
  name: string;
  version: string;
  archive: Buffer;
}

export interface RunRow {
  id: number;
  name: string;
  first_revision: BigInteger;
}
