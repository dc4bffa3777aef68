import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, KubeObject } from '@atoll/kube';
import { Knex } from 'knex';
import { DeliveryRow } from '../store/rows';
import { DisplacedLabels } from './displacedLabels';

/** One part of one resource, on one cluster. */
export interface DeliveryTarget {
  owner: string;
  part: string;
  cluster: string;
}

/** Written before the object is made. `metadata.uid` is added once the object is known to exist. */
export interface DeliveryRecord
  extends
    KubeObject,
    Pick<
      WantedObject,
      'holdsData' | 'isEngineRun' | 'outlastsAtoll' | 'incarnation' | 'annotationsOnRelease'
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
  constructor(private readonly db: Knex) {}

  targetsOf(owner: string): Promise<DeliveryTarget[]> {
    return this.#table().where({ owner }).distinct('owner', 'part', 'cluster');
  }

  /** Describes each object that is recorded for a cluster. */
  objectsOn(cluster: string): Promise<string[]> {
    return this.#table().where({ cluster }).orderBy('object').pluck('object');
  }

  async list(target: DeliveryTarget): Promise<DeliveryRecord[]> {
    const rows = await this.#table().where(target).orderBy('object').select('body');
    return rows.map(row => JSON.parse(row.body) as DeliveryRecord);
  }

  async save(target: DeliveryTarget, record: DeliveryRecord): Promise<void> {
    await this.#table()
      .insert({ ...target, object: describeObject(record), body: JSON.stringify(record) })
      .onConflict(['owner', 'part', 'cluster', 'object'])
      .merge();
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
