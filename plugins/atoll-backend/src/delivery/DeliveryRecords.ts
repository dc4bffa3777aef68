import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, KubeObject } from '@atoll/kube';
import { Knex } from 'knex';
import { Lease, LeaseLostError } from '../shards/ShardLeases';
import { FencedRow, writeFenced } from '../shards/writeFenced';
import { batched } from '../store/batched';
import { DeliveryRow } from '../store/rows';
import { DisplacedLabels } from './displacedLabels';

/** One part of one resource, on one cluster. */
export interface DeliveryTarget {
  owner: string;
  part: string;
  cluster: string;
}

const TARGET = ['owner', 'part', 'cluster'] as const;

const describeTarget = ({ owner, part, cluster }: DeliveryTarget) =>
  `${owner} (${part}) on ${cluster}`;

/** Written before the object is made. `metadata.uid` is added once the object is known to exist. */
export interface DeliveryRecord extends KubeObject, Pick<WantedObject, 'incarnation'> {
  /** It stays on a cluster that is released from Atoll. */
  outlastsAtoll?: boolean;
  /** These three say its custody. */
  holdsData?: boolean;
  mayHoldData?: boolean;
  isEngineRun?: boolean;
  /** Of the manifest as last delivered. While that stays the same, any difference is drift. */
  hash?: string;
  /** It contained users' data once and is no longer theirs to delete, so it is only ever released. */
  isKept?: boolean;
  /** A release gives these back. */
  displacedLabels?: DisplacedLabels;
  /** The pause that was last seen on it, which lasts after the object is deleted. */
  pausedUntil?: string;
}

/** The record of what Atoll made on clusters. */
export class DeliveryRecords {
  readonly list = batched<DeliveryTarget, DeliveryRecord[]>(async targets => {
    const rows = await this.#table()
      .whereIn(
        TARGET,
        targets.map(target => TARGET.map(column => target[column])),
      )
      .orderBy('object');
    const byTarget = Map.groupBy(rows, describeTarget);
    return targets.map(target =>
      (byTarget.get(describeTarget(target)) ?? []).map(
        row => JSON.parse(row.body) as DeliveryRecord,
      ),
    );
  });

  readonly #upsert = batched<FencedRow, boolean>(async rows => {
    const written = await writeFenced<DeliveryTarget>(
      this.db,
      rows,
      () => `
        insert into deliveries (owner, part, cluster, object, body)
        select owner, part, cluster, object, body from fenced where true
        on conflict (owner, part, cluster, object) do update set body = excluded.body
        returning cluster`,
    );
    return rows.map(row => written.some(({ cluster }) => cluster === row.cluster));
  });

  readonly #delete = batched<FencedRow>(async rows => {
    await writeFenced(
      this.db,
      rows,
      () => `
        delete from deliveries
        where (owner, part, cluster, object) in (select owner, part, cluster, object from fenced)`,
    );
  });

  constructor(private readonly db: Knex) {}

  /** Describes each object that is recorded for a cluster. */
  objectsOn(cluster: string): Promise<string[]> {
    return this.#table().where({ cluster }).orderBy('object').pluck('object');
  }

  /** The records of one target, as the holder of its cluster's lease may change them. */
  of({ owner, part, cluster }: DeliveryTarget, lease: Lease) {
    const keyOf = (object: KubeObject) => ({
      lease,
      owner,
      part,
      cluster,
      object: describeObject(object),
    });
    return {
      save: async (record: DeliveryRecord) => {
        if (!(await this.#upsert({ ...keyOf(record), body: JSON.stringify(record) })))
          throw new LeaseLostError();
      },
      forget: (object: KubeObject) => this.#delete(keyOf(object)),
    };
  }

  #table() {
    return this.db<DeliveryRow>('deliveries');
  }
}

export type TargetRecords = ReturnType<DeliveryRecords['of']>;
