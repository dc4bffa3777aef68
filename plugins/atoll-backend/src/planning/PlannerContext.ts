import { clusterKind, isGivenUp } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  currentOutput,
  DeliveryState,
  Observation,
  ObservedSelection,
  Placements,
  ReconcileContext,
  ResourceWriter,
} from '@atoll/backstage-plugin-atoll-node';
import { hashOf, KubeObject, KubeType } from '@atoll/kube';
import { DELIVER, DeliveryOrder, DeliveryReport } from '../delivery/deliverTask';
import { DeliveryTarget } from '../delivery/DeliveryRecords';
import { ObserveOrder, observeTask } from '../workers/observeTask';
import { OrderSheet } from './OrderSheet';

/** What one pass of one resource's planner works with. */
export class PlannerContext implements ReconcileContext {
  constructor(
    readonly resources: ResourceWriter,
    readonly withSubgroups: (group: string) => string[],
    private readonly sheet: OrderSheet,
  ) {}

  ask<Input, Output>(cluster: string, { name }: ClusterTask<Input, Output>, input: Input) {
    return this.sheet.give<Output>({ cluster, task: name, part: '' }, input);
  }

  async observe<T extends KubeObject>(
    cluster: string,
    { apiVersion, kind }: KubeType<T>,
    selection: ObservedSelection = {},
  ): Promise<Observation<T>> {
    const input: ObserveOrder = { type: { apiVersion, kind }, selection };
    const place = { cluster, task: observeTask.name, part: `${kind} ${hashOf(input, 16)}` };
    const { output: items, error } = this.sheet.give<T[]>(place, input);
    return {
      synced: Boolean(items),
      error,
      get: ({ name, namespace = '' }) =>
        items?.find(
          ({ metadata }) => metadata.name === name && (metadata.namespace ?? '') === namespace,
        ),
      items: () => items ?? [],
    };
  }

  async deliver(part: string, placements: Placements): Promise<DeliveryState[]> {
    const earlier = this.sheet.deliveries().filter(each => each.part === part);
    const clusters = new Set<string>();
    for (const [cluster, wanted] of placements) if (wanted.length) clusters.add(cluster);
    for (const { cluster } of earlier) clusters.add(cluster);
    const states = [];
    for (const cluster of clusters) {
      const wanted = placements.get(cluster) ?? [];
      if (wanted === 'unknown') continue;
      if (wanted.length) states.push(this.#order({ cluster, part }, { wanted }));
      else states.push(...(await this.#takeBack({ cluster, part }, false)));
    }
    return states;
  }

  /** Takes back all that was delivered for the resource. */
  async withdraw(deleteData: boolean): Promise<DeliveryState[]> {
    const states = this.sheet.deliveries().map(each => this.#takeBack(each, deleteData));
    return (await Promise.all(states)).flat();
  }

  async #takeBack({ cluster, part }: Omit<DeliveryTarget, 'owner'>, deleteData: boolean) {
    const known = await this.resources.get(clusterKind, { name: cluster });
    const isReleased = known?.metadata.deletionMode === 'release';
    const spare = isGivenUp(known) ? 'all' : isReleased ? 'lasting' : undefined;
    const state = this.#order({ cluster, part }, { wanted: [], deleteData, spare });
    if (!state.done) return [state];
    this.sheet.finish({ cluster, part, task: DELIVER });
    return [];
  }

  #order({ cluster, part }: Omit<DeliveryTarget, 'owner'>, order: DeliveryOrder): DeliveryState {
    const report = this.sheet.give<DeliveryReport>({ cluster, part, task: DELIVER }, order);
    return { cluster, ...(currentOutput(report) ?? { done: false, error: report.error }) };
  }
}
