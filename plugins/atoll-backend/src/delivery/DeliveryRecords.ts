import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, KubeObject } from '@atoll/kube';
import { Knex } from 'knex';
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

export const describeTarget = ({ owner, part, cluster }: DeliveryTarget) =>
  `${owner} (${part}) on ${cluster}`;

/** Written before the object is made. `metadata.uid` is added once the object is known to exist. */
export interface DeliveryRecord
  extends
    KubeObject,
    Pick<
      WantedObject,
      | 'holdsData'
      | 'mayHoldData'
      | 'isEngineRun'
      | 'outlastsAtoll'
      | 'incarnation'
      | 'annotationsOnRelease'
    > {
  /** Of the manifest as last delivered. While that stays the same, any difference is drift. */
  hash?: string;
  /** It held users' data once and is no longer theirs to delete, so it is only ever released. */
  isKept?: boolean;
  /** A release gives these back. */
  displacedLabels?: DisplacedLabels;
  /** The pause that was last seen on it, which holds after the object is deleted. */
  pausedUntil?: string;
}

/** The record of what Atoll made on clusters. */
export class DeliveryRecords {
  readonly targetsOf = batched<string, DeliveryTarget[]>(async owners => {
    const rows = await this.#table().whereIn('owner', owners).distinct(TARGET);
    const byOwner = Map.groupBy(rows, row => row.owner);
    return owners.map(owner => byOwner.get(owner) ?? []);
  });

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

  readonly #upsert = batched<DeliveryRow>(async rows => {
    await this.#table()
      .insert(rows)
      .onConflict([...TARGET, 'object'])
      .merge();
  });

  constructor(private readonly db: Knex) {}

  /** Describes each object that is recorded for a cluster. */
  objectsOn(cluster: string): Promise<string[]> {
    return this.#table().where({ cluster }).orderBy('object').pluck('object');
  }

  save(target: DeliveryTarget, record: DeliveryRecord): Promise<void> {
    return this.#upsert({
      ...target,
      object: describeObject(record),
      body: JSON.stringify(record),
    });
  }

  async forget(target: DeliveryTarget, object: KubeObject): Promise<void> {
    await this.#table()
      .where({ ...target, object: describeObject(object) })
      .delete();
  }

  #table() {
    return this.db<DeliveryRow>('deliveries');
  }
}
