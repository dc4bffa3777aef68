import { setTimeout as delay } from 'node:timers/promises';
import { LOCAL_STATE, LocalState, parseLocalState } from '@atoll/broker';
import { builtinTypes, ConfigMap, WatchCache } from '@atoll/kube';
import { DIRECTORIES, repairIntervalMs } from '../kernel/layout';
import { addressesOf, readNetwork } from '../kernel/readNetwork';
import { chooseLeader } from '../probes/chooseLeader';
import { ROUND_MS } from '../probes/Liveness';
import { MAX_LISTED } from '../probes/messages';
import { Prober } from '../probes/Prober';
import { Agent, ClusterContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { isRemoved } from '../runtime/isRemoved';
import { NodeFacts, NodeWatch } from '../runtime/NodeWatch';
import { Outcome, Routine } from '../runtime/Routine';
import { Saved } from '../runtime/Saved';
import { CallGuard } from './calls/CallGuard';
import { ForwardPolicy } from './forwarding/ForwardPolicy';
import { nodeSubnets } from './nodeSubnets';
import { Overlay } from './Overlay';
import { PathCheck } from './PathCheck';
import { isGateway, planRoutes, RouteInputs, RoutePlan } from './planRoutes';
import { locatePods, PodMap } from './pods/locatePods';
import { PodWatch } from './pods/PodWatch';

// It takes a listing of all chains, and kube-proxy has one for each endpoint.
const FORWARD_POLICY_INTERVAL_MS = 10_000;

interface Known {
  nodes: NodeFacts[];
  state: LocalState;
  /** Only on a gateway, and once it has read them. */
  pods?: PodMap;
}

const nodeRangesOf = (nodes: NodeFacts[]) =>
  nodes.flatMap(({ name, podCidrs }) => podCidrs.map(cidr => ({ cidr, node: name })));

/** Sends the node's remote traffic to the gateway that the probes point to. */
export class RouteAgent implements Agent {
  readonly #caches = new CacheGroup();
  readonly #known = new Saved<Known>(`${DIRECTORIES.untilReboot}/route-agent.json`);
  readonly #nodes: NodeWatch;
  readonly #state: WatchCache<ConfigMap>;
  readonly #prober: Prober;
  readonly #check: PathCheck;
  readonly #forwardPolicy = new ForwardPolicy();
  readonly #overlay: Overlay;
  readonly #guard: CallGuard;
  readonly #routines: Record<'inputs' | 'leader' | 'routes' | 'forwarding', Routine>;
  // What was saved may be behind, so the first probes and lists get a moment.
  readonly #firstAnswers = delay(2 * ROUND_MS);
  #pods?: PodWatch;
  #own: RouteInputs['own'] = { addresses: [], subnets: [] };
  #leader?: LocalState['gateways'][number];

  constructor(private readonly context: ClusterContext & NodeContext) {
    const { local, namespace, address, log } = context;
    this.#overlay = new Overlay(address);
    this.#check = new PathCheck(address, context.log);
    this.#prober = new Prober(() => this.#follow(), {
      localAddress: address,
      report: () => ({
        isOpen: this.#check.isOpen,
        subnets: this.#own.subnets.slice(0, MAX_LISTED),
        strays: this.#known.value?.pods?.strays ?? [],
      }),
    });
    this.#routines = {
      inputs: new Routine('Inputs', log, async () => this.#readInputs()),
      leader: new Routine('Leader', log, () => this.#switchLeader()),
      routes: new Routine('Routes', log, () => this.#sync()),
      forwarding: new Routine('Forwarding', log, () => this.#syncForwarding()),
    };
    this.#guard = new CallGuard(context, {
      isPaused: () => this.#nodes.isPaused,
      onRules: this.#routines.routes.wake,
      onCalls: calls => this.#prober.tell(calls),
    });
    const { wake } = this.#routines.inputs;
    this.#nodes = new NodeWatch(context, this.#caches, wake);
    const fieldSelector = `metadata.name=${LOCAL_STATE}`;
    this.#state = this.#caches.watch(local, builtinTypes.configMap, { namespace, fieldSelector });
    this.#state.onChange(wake);
    for (const routine of Object.values(this.#routines)) routine.wake();
  }

  problem(): string | undefined {
    const { routes, forwarding } = this.#routines;
    return (
      this.#caches.problem() ??
      this.#prober.problem ??
      this.#pods?.problem ??
      this.#guard.problem ??
      routes.problem ??
      forwarding.problem
    );
  }

  metrics(): Promise<string> {
    return this.#guard.metrics();
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await Promise.all([...Object.values(this.#routines), this.#guard].map(each => each.stop()));
    for (const part of [this.#prober, this.#check, this.#pods]) part?.stop();
    if (this.#nodes.isPaused || !(await isRemoved(this.context, 'atoll-route-agent'))) return;
    await this.#overlay.remove();
    await this.#guard.remove();
    await this.#forwardPolicy.sync({ isLeaving: true });
    await this.#known.remove();
    this.context.log.info('Removed the routes from the node');
  }

  #readInputs(): void {
    const nodes = this.#nodes.facts();
    const state = parseLocalState(this.#state.items()[0]) ?? this.#known.value?.state;
    if (nodes && state && this.#known.set({ nodes, state, pods: this.#locatePods(nodes, state) }))
      this.#routines.routes.wake();
    this.#prober.setTargets((state?.gateways ?? []).map(each => ({ ...each, key: each.node })));
    this.#follow();
  }

  #locatePods(nodes: NodeFacts[], state: LocalState): PodMap | undefined {
    if (!isGateway(this.context.node, { nodes, state })) {
      this.#pods?.stop();
      return (this.#pods = undefined);
    }
    this.#pods ??= new PodWatch(this.context.local, this.#routines.inputs.wake);
    const published = this.#pods.read();
    return published
      ? locatePods({ ...published, nodeRanges: nodeRangesOf(nodes), localPods: state.localPods })
      : this.#known.value?.pods;
  }

  #follow(): void {
    const gateways = this.#known.value?.state.gateways ?? [];
    const before = this.#leader;
    this.#leader = chooseLeader(gateways, ({ node }) => this.#prober.of(node));
    if (!this.#leader || this.#leader.node === before?.node) return;
    this.context.log.info(`Sending to the gateway ${this.#leader.node}`);
    this.#routines.leader.wake();
  }

  async #switchLeader(): Promise<void> {
    const plan = this.#planner()?.();
    if (plan && !this.#nodes.isPaused) await this.#overlay.followLeader(plan);
    this.#routines.routes.wake();
  }

  async #sync(): Promise<Outcome> {
    await this.#firstAnswers;
    if (this.#known.value?.state.guardsCalls) this.#guard.setWanted(true);
    const early = this.#planner();
    if (!early)
      return {
        waitingFor: 'a gateway to become active on a node with the label atoll.dev/gateway=true',
      };
    if (!this.#nodes.isPaused) {
      const network = await readNetwork();
      const subnets = nodeSubnets(network, this.context.address);
      this.#own = { addresses: addressesOf(network.links), subnets };
      const planNow = this.#planner() ?? early;
      await this.#overlay.apply(planNow, network);
      if (!planNow().isGuarded && !this.#known.value?.state.guardsCalls)
        this.#guard.setWanted(false);
    }
    this.#check.setBeacons(this.#known.value?.state.beacons);
    return { requeueAfterMs: repairIntervalMs(this.#known.value?.state.remote.length ?? 0) };
  }

  async #syncForwarding(): Promise<Outcome> {
    // By then it knows whether the node is paused.
    await this.#firstAnswers;
    if (!this.#nodes.isPaused) await this.#forwardPolicy.sync();
    return { requeueAfterMs: FORWARD_POLICY_INTERVAL_MS };
  }

  /** Its plans follow the leader, and keep all else as it is now. */
  #planner(): (() => RoutePlan) | undefined {
    const [known, leader] = [this.#known.value, this.#leader];
    if (!known || !leader) return undefined;
    const places = known.pods?.places ?? nodeRangesOf(known.nodes);
    const { node } = this.context;
    const { hasRules } = this.#guard;
    const inputs = { ...known, node, own: this.#own, places, hasRules };
    return () => planRoutes({ ...inputs, leader: this.#leader ?? leader });
  }
}
