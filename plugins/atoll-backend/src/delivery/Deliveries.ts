import { DeliveryState, Placements } from '@atoll/backstage-plugin-atoll-node';
import { isSame, messageOf } from '@atoll/kube';
import { DependOn, Scheduler } from '../reconcile/Scheduler';
import { topics } from '../reconcile/topics';
import { DeliveryTarget, describeTarget } from './DeliveryRecords';
import { DeliveryOrder, DeliveryParts, deliverOrder } from './deliverOrder';

interface Job {
  order: DeliveryOrder;
  state: DeliveryState;
}

/**
 * Holds what each resource wants on each cluster, and runs one job for each in that cluster's
 * lane. So a reconciler never waits for a cluster, and a slow cluster delays only itself.
 */
export class Deliveries {
  readonly #jobsByOwner = new Map<string, Map<string, Job>>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly parts: DeliveryParts,
  ) {}

  async declare(owner: string, part: string, placements: Placements): Promise<DeliveryState[]> {
    const earlier = (await this.#targetsOf(owner)).filter(target => target.part === part);
    const clusters = new Set(earlier.map(target => target.cluster));
    for (const [cluster, wanted] of placements) if (wanted.length) clusters.add(cluster);
    return [...clusters].flatMap(cluster => {
      const wanted = placements.get(cluster) ?? [];
      if (wanted === 'unknown') return [];
      return this.#order({ target: { owner, part, cluster }, wanted, deleteData: false });
    });
  }

  /** Takes back everything delivered for a resource. */
  async withdraw(owner: string, deleteData: boolean): Promise<DeliveryState[]> {
    const targets = await this.#targetsOf(owner);
    return targets.map(target => this.#order({ target, wanted: [], deleteData }));
  }

  /** Stops keeping a resource's objects in line, until it declares them again. */
  suspend(owner: string): void {
    for (const key of this.#jobsByOwner.get(owner)?.keys() ?? []) this.scheduler.forget(key);
    this.#jobsByOwner.delete(owner);
  }

  /** A job may be about to record its first object, so jobs count as well as records. */
  async #targetsOf(owner: string): Promise<DeliveryTarget[]> {
    const jobs = [...(this.#jobsByOwner.get(owner)?.values() ?? [])];
    const all = [
      ...jobs.map(job => job.order.target),
      ...(await this.parts.records.targetsOf(owner)),
    ];
    return [...new Map(all.map(target => [describeTarget(target), target])).values()];
  }

  #order(order: DeliveryOrder): DeliveryState {
    const { owner, cluster } = order.target;
    const key = describeTarget(order.target);
    const jobs = this.#jobsByOwner.get(owner) ?? new Map<string, Job>();
    this.#jobsByOwner.set(owner, jobs);
    const existing = jobs.get(key);
    if (existing && isSame(existing.order, order)) return existing.state;

    const job: Job = { order, state: { cluster, done: false } };
    jobs.set(key, job);
    this.scheduler.schedule(key, { lane: cluster, run: dependOn => this.#run(job, dependOn) });
    return job.state;
  }

  async #run(job: Job, dependOn: DependOn) {
    try {
      const { requeueAfterMs, ...progress } = await deliverOrder(this.parts, job.order, dependOn);
      this.#report(job, progress);
      return { requeueAfterMs };
    } catch (error) {
      this.#report(job, { done: false, error: messageOf(error) });
      throw error;
    }
  }

  #report(job: Job, { done, error, reason }: Omit<DeliveryState, 'cluster'>): void {
    const { target, wanted } = job.order;
    const key = describeTarget(target);
    const jobs = this.#jobsByOwner.get(target.owner);
    if (jobs?.get(key) !== job || (done === job.state.done && error === job.state.error)) return;

    job.state = { cluster: target.cluster, done, error, reason };
    if (done && !wanted.length) {
      jobs.delete(key);
      if (!jobs.size) this.#jobsByOwner.delete(target.owner);
      this.scheduler.forget(key);
    }
    this.scheduler.wake(topics.deliveriesOf(target.owner));
  }
}
