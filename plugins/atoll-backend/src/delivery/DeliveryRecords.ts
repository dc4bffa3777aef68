import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, KubeObject } from '@atoll/kube';
import { Knex } from 'knex';
import { DeliveryRow } from '../store/rows';

/** One part of one resource, on one cluster. */
export interface DeliveryTarget {
  owner: string;
  part: string;
  cluster: string;
}

/** Written before the object is made. `metadata.uid` is added once the object is known to exist. */
export type DeliveryRecord = KubeObject & Keeping;

type Keeping = Pick<WantedObject, 'holdsData' | 'outlastsAtoll'>;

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

  async save(
    target: DeliveryTarget,
    object: KubeObject,
    { holdsData, outlastsAtoll }: Keeping,
  ): Promise<void> {
    const { apiVersion, kind, metadata } = object;
    const { name, namespace, uid } = metadata;
    const record = {
      apiVersion,
      kind,
      metadata: { name, namespace, uid },
      holdsData,
      outlastsAtoll,
    };
    await this.#table()
      .insert({ ...target, object: describeObject(object), body: JSON.stringify(record) })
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
