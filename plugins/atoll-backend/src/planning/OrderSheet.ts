import { Report } from '@atoll/backstage-plugin-atoll-node';
import { min } from 'lodash';
import { DELIVER } from '../delivery/deliverTask';
import { OrderChange, orderId, OrderKey, StoredOrder } from '../orders/Order';

/** One resource's orders during one pass of its planner: those that are stored, and those that it gives. */
export class OrderSheet {
  readonly #stored: Map<string, StoredOrder>;
  readonly #given = new Map<string, { key: OrderKey; json: string; current?: StoredOrder }>();
  readonly #finished = new Set<string>();

  constructor(
    private readonly owner: string,
    stored: StoredOrder[],
    private readonly versionOf: (json: string) => string,
  ) {
    this.#stored = new Map(stored.map(order => [orderId(order), order]));
  }

  /** Since when the pass has lacked a report, or nothing if it has them all. */
  awaitedSince(now: number): number | undefined {
    const awaited = [...this.#given.values()].filter(({ current }) => !current?.isAnswered);
    return min(awaited.map(({ current }) => current?.orderedAt ?? now));
  }

  give<Output>(place: Omit<OrderKey, 'owner'>, input: unknown): Report<Output> {
    const key = { ...place, owner: this.owner };
    const id = orderId(key);
    const json = JSON.stringify(input);
    const stored = this.#stored.get(id);
    const current = stored?.version === this.versionOf(json) ? stored : undefined;
    this.#given.set(id, { key, json, current });
    this.#finished.delete(id);
    return {
      isAnswered: Boolean(current?.isAnswered),
      output: stored?.report?.output as Output | undefined,
      error: current?.isAnswered ? current.report?.error : undefined,
    };
  }

  /** The stored deliveries that are not finished. Each object that Atoll has made for the owner belongs to one. */
  deliveries(): OrderKey[] {
    return [...this.#stored].flatMap(([id, order]) =>
      order.task === DELIVER && !this.#finished.has(id) ? order : [],
    );
  }

  /** For a delivery that has been taken back in full. */
  finish(place: Omit<OrderKey, 'owner'>): void {
    const id = orderId({ ...place, owner: this.owner });
    this.#given.delete(id);
    this.#finished.add(id);
  }

  /**
   * What the pass changes. One that `failed` ends no order that it did not get to. One that is
   * `complete` ends those but the deliveries, `paused` also stops keeping those in line, and
   * `removed` ends all.
   */
  changes(outcome: 'failed' | 'complete' | 'paused' | 'removed'): OrderChange[] {
    const given = outcome === 'removed' ? [] : [...this.#given.values()];
    const changes: OrderChange[] = given.flatMap(({ key, json, current }) =>
      current ? [] : { ...key, json },
    );
    for (const [id, order] of this.#stored) {
      if (outcome !== 'removed' && this.#given.has(id)) continue;
      const isOver =
        outcome === 'removed' ||
        this.#finished.has(id) ||
        (outcome !== 'failed' && order.task !== DELIVER);
      if (isOver) changes.push({ ...order, becomes: 'dropped' });
      else if (outcome === 'paused' && order.version) changes.push({ ...order, becomes: 'blank' });
    }
    return changes;
  }
}
