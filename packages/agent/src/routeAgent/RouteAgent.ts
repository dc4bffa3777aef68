import { setTimeout as delay } from 'node:timers/promises';
import { LOCAL_STATE, LocalState, parseLocalState } from '@atoll/broker';
import { builtinTypes, ConfigMap, WatchCache } from '@atoll/kube';
import { CABLES, DIRECTORIES, REPAIR_INTERVAL_MS } from '../kernel/layout';
import { addressesOf, readNetwork } from '../kernel/readNetwork';
import { chooseLeader } from '../probes/chooseLeader';
import { ROUND_MS } from '../probes/Liveness';
import { Prober } from '../probes/Prober';
import { Agent, ClusterContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { isRemoved } from '../runtime/isRemoved';
import { NodeFacts, NodeWatch } from '../runtime/NodeWatch';
import { Outcome, Routine } from '../runtime/Routine';
import { Saved } from '../runtime/Saved';
import { Overlay } from './Overlay';
import { planRoutes, RoutePlan } from './planRoutes';

/** Sends the node's remote traffic to the gateway that the probes point to. */
export class RouteAgent implements Agent {
  readonly #caches = new CacheGroup();
  readonly #known = new Saved<{ nodes: NodeFacts[]; state: LocalState }>(
    `${DIRECTORIES.untilReboot}/route-agent.json`,
  );
  readonly #nodes: NodeWatch;
  readonly #state: WatchCache<ConfigMap>;
  readonly #prober = new Prober(() => this.#follow());
  readonly #overlay: Overlay;
  readonly #routines: Record<'inputs' | 'routes', Routine>;
  // What was saved may be behind, so the first probes and lists get a moment.
  readonly #firstAnswers = delay(2 * ROUND_MS);
  #leader?: LocalState['gateways'][number];

  constructor(private readonly context: ClusterContext & NodeContext) {
    const { local, namespace, address, cable, log } = context;
    this.#overlay = new Overlay(address, CABLES[cable].device);
    this.#routines = {
      inputs: new Routine('Inputs', log, async () => this.#readInputs()),
      routes: new Routine('Routes', log, () => this.#sync()),
    };
    const { wake } = this.#routines.inputs;
    this.#nodes = new NodeWatch(context, this.#caches, wake);
    const fieldSelector = `metadata.name=${LOCAL_STATE}`;
    this.#state = this.#caches.watch(local, builtinTypes.configMap, { namespace, fieldSelector });
    this.#state.onChange(wake);
    wake();
    this.#routines.routes.wake();
  }

  problem(): string | undefined {
    return this.#caches.problem() ?? this.#routines.routes.problem;
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await Promise.all(Object.values(this.#routines).map(routine => routine.stop()));
    this.#prober.stop();
    if (this.#nodes.isPaused || !(await isRemoved(this.context, 'atoll-route-agent'))) return;
    await this.#overlay.remove();
    await this.#known.remove();
    this.context.log.info('Removed the routes from the node');
  }

  #readInputs(): void {
    const nodes = this.#nodes.facts();
    const state = parseLocalState(this.#state.items()[0]) ?? this.#known.value?.state;
    if (nodes && state && this.#known.set({ nodes, state })) this.#routines.routes.wake();
    this.#prober.setTargets((state?.gateways ?? []).map(each => ({ ...each, key: each.node })));
    this.#follow();
  }

  #follow(): void {
    const gateways = this.#known.value?.state.gateways ?? [];
    const before = this.#leader;
    this.#leader = chooseLeader(gateways, ({ node }) => this.#prober.of(node));
    if (!this.#leader || this.#leader.node === before?.node) return;
    this.context.log.info(`Sending to the gateway ${this.#leader.node}`);
    this.#routines.routes.wake();
  }

  async #sync(): Promise<Outcome> {
    await this.#firstAnswers;
    const early = this.#plan([]);
    if (!early) return { waitingFor: 'a gateway; label a node atoll.dev/gateway=true' };
    if (!this.#nodes.isPaused) {
      await this.#overlay.followLeader(early);
      const network = await readNetwork();
      await this.#overlay.apply(this.#plan(addressesOf(network.links)) ?? early, network);
    }
    return { requeueAfterMs: REPAIR_INTERVAL_MS };
  }

  #plan(ownAddresses: string[]): RoutePlan | undefined {
    const [known, leader] = [this.#known.value, this.#leader];
    return (
      known && leader && planRoutes({ ...known, node: this.context.node, ownAddresses, leader })
    );
  }
}
