import {
  DeliveryState,
  Observation,
  ObservedSelection,
  Placements,
  ReconcileContext,
  ResourceWriter,
} from '@atoll/backstage-plugin-atoll-node';
import { KubeObject, KubeType } from '@atoll/kube';
import { GroupTree } from '../access/GroupTree';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { Deliveries } from '../delivery/Deliveries';
import { KindRegistry } from '../kinds/KindRegistry';
import { Notices } from '../notices/Notices';
import { Store } from '../store/Store';
import { ClusterWatches } from './ClusterWatches';
import { DependOn } from './Scheduler';
import { topics } from './topics';
import { TrackedResources } from './TrackedResources';

export interface ReconcileParts {
  store: Store;
  registry: KindRegistry;
  connections: ClusterConnections;
  watches: ClusterWatches;
  deliveries: Deliveries;
  notices: Notices;
  groups: GroupTree;
  /** The loop has closed its connections, so what a pass finds now says nothing of a cluster. */
  stopped: AbortSignal;
}

/** One run of one resource's reconciler. */
export class ReconcilePass implements ReconcileContext {
  readonly resources: ResourceWriter;
  /** The pass used something whose first answer is still on its way, and will run again. */
  isProvisional = false;

  constructor(
    private readonly parts: ReconcileParts,
    private readonly owner: string,
    private readonly dependOn: DependOn,
  ) {
    this.resources = new TrackedResources(parts.store, parts.registry, dependOn);
  }

  client(cluster: string) {
    this.dependOn(topics.connection(cluster));
    return this.parts.connections.client(cluster);
  }

  withSubgroups(group: string): string[] {
    this.dependOn(topics.groups);
    return this.parts.groups.withSubgroups(group);
  }

  async observe<T extends KubeObject>(
    cluster: string,
    type: KubeType<T>,
    selection?: ObservedSelection<T>,
  ): Promise<Observation<T>> {
    const observation = await this.parts.watches.observe(this.dependOn, cluster, type, selection);
    if (!observation.synced && !observation.error) this.isProvisional = true;
    return observation;
  }

  async deliver(part: string, placements: Placements): Promise<DeliveryState[]> {
    this.dependOn(topics.deliveriesOf(this.owner));
    const states = await this.parts.deliveries.declare(this.owner, part, placements);
    if (states.some(state => !state.done && !state.error)) this.isProvisional = true;
    return states;
  }
}
