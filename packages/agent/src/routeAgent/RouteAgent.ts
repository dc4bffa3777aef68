import { builtinTypes, ConfigMap, KubeNode, WatchCache } from '@atoll/kube';
import { GATEWAY_LEASE, parseRanges, RANGES_CONFIG_MAP } from '../gateway/meshRanges';
import { REPAIR_INTERVAL_MS } from '../kernel/layout';
import { addressesOf, readLinks } from '../kernel/links';
import { Agent, ClusterContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { Outcome, Routine } from '../runtime/Routine';
import { Overlay } from './Overlay';
import { planRoutes } from './planRoutes';

export class RouteAgent implements Agent {
  readonly #caches = new CacheGroup();
  readonly #nodes: WatchCache<KubeNode>;
  readonly #ranges: WatchCache<ConfigMap>;
  readonly #overlay: Overlay;
  readonly #routine: Routine;
  #activeGateway?: string;

  constructor(private readonly context: ClusterContext & NodeContext) {
    const { local, namespace, address, log } = context;
    this.#overlay = new Overlay(address);
    this.#routine = new Routine('Routes', log, () => this.#sync());
    const { wake } = this.#routine;
    const named = (name: string) => ({ namespace, fieldSelector: `metadata.name=${name}` });

    this.#nodes = this.#caches.watch(local, builtinTypes.node).onObject(wake);
    this.#ranges = this.#caches.watch(local, builtinTypes.configMap, named(RANGES_CONFIG_MAP));
    this.#ranges.onObject(wake);
    const leases = this.#caches.watch(local, builtinTypes.lease, named(GATEWAY_LEASE));
    leases.onObject(() => {
      // Between two holders the last one is still the best guess.
      const holder = leases.items()[0]?.spec.holderIdentity;
      if (!holder || holder === this.#activeGateway) return;
      log.info(`The active gateway is ${holder}`);
      this.#activeGateway = holder;
      wake();
    });
    this.#caches.onSynced(wake);
  }

  problem(): string | undefined {
    return this.#caches.problem() ?? this.#routine.problem;
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await this.#routine.stop();
  }

  async #sync(): Promise<Outcome> {
    if (!this.#caches.synced) return { waitingFor: 'the API server' };
    const activeGateway = this.#activeGateway;
    if (!activeGateway) return { waitingFor: 'a gateway; label a node atoll.dev/gateway=true' };
    const ranges = parseRanges(this.#ranges.items()[0]);
    if (!ranges) return { waitingFor: `the gateway to write the ConfigMap ${RANGES_CONFIG_MAP}` };

    const links = await readLinks();
    const plan = planRoutes({
      node: this.context.node,
      ownAddresses: addressesOf(links),
      nodes: this.#nodes.items(),
      activeGateway,
      ranges,
    });
    if (!plan) return { waitingFor: `the address of the node ${activeGateway}` };
    await this.#overlay.apply(plan, links);
    return { requeueAfterMs: REPAIR_INTERVAL_MS };
  }
}
