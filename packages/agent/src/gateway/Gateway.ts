import { brokerTypes, GatewaySpec, parseRecords, RawRecord, toRecord } from '@atoll/broker';
import { Applier, builtinTypes, ConfigMap, LeaderLease, messageOf, WatchCache } from '@atoll/kube';
import { REPAIR_INTERVAL_MS } from '../kernel/layout';
import { Agent, MemberContext, NodeContext } from '../runtime/Agent';
import { BrokerMirror } from '../runtime/BrokerMirror';
import { CacheGroup } from '../runtime/CacheGroup';
import { Outcome, Routine } from '../runtime/Routine';
import { CableState } from './Cable';
import { GATEWAY_LEASE, RANGES_CONFIG_MAP, toRangesConfigMap } from './meshRanges';
import { planTunnels, TunnelPlan } from './planTunnels';
import { Tunnels } from './Tunnels';
import { WireGuardCable } from './WireGuardCable';

const FIELD_MANAGER = 'atoll-gateway';

/** Its three routines are apart so that an API server that hangs delays no repair of the node. */
export class Gateway implements Agent {
  readonly #caches = new CacheGroup();
  readonly #mirror: BrokerMirror;
  readonly #gateways: WatchCache<RawRecord>;
  readonly #ranges: WatchCache<ConfigMap>;
  readonly #lease: LeaderLease;
  readonly #tunnels: Tunnels;
  readonly #routines: Record<'tunnels' | 'record' | 'ranges', Routine>;
  #known: GatewaySpec[] = [];
  #applied?: { plan: TunnelPlan; cable: CableState };

  constructor(private readonly context: MemberContext & NodeContext) {
    const { local, namespace, node, address, log } = context;
    this.#tunnels = new Tunnels(new WireGuardCable(), address);
    this.#routines = {
      tunnels: new Routine('Tunnels', log, () => this.#syncTunnels()),
      record: new Routine('MeshGateway', log, () => this.#publishRecord()),
      ranges: new Routine('Ranges', log, () => this.#publishRanges()),
    };
    const { wake } = this.#routines.tunnels;

    this.#mirror = new BrokerMirror(context);
    this.#mirror.onRules(wake);
    this.#gateways = this.#mirror.watch(brokerTypes.gateway).onChange(wake);
    const fieldSelector = `metadata.name=${RANGES_CONFIG_MAP}`;
    this.#ranges = this.#caches.watch(local, builtinTypes.configMap, { namespace, fieldSelector });
    this.#ranges.onChange(wake);

    this.#lease = new LeaderLease(local, {
      namespace,
      name: GATEWAY_LEASE,
      identity: node,
      highestOtherTerm: () => this.#highestOtherTerm(),
      onChange: () => {
        log.info({ term: this.#lease.term }, this.#lease.term ? 'Active' : 'Standing by');
        wake();
      },
      onError: error => log.warn(`Lease: ${messageOf(error)}`),
    });
  }

  problem(): string | undefined {
    const routines = Object.values(this.#routines);
    return (
      this.#mirror.problem() ??
      this.#caches.problem() ??
      routines.find(routine => routine.problem)?.problem
    );
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await this.#mirror.stop();
    await Promise.all(Object.values(this.#routines).map(routine => routine.stop()));
    // The node goes on forwarding, and the next agent on it takes up the same term.
    await this.#lease.stop({ handOver: false });
  }

  /** What the broker says, but for peers that it may only have lost. */
  async #plan(): Promise<TunnelPlan | undefined> {
    const { cluster, address } = this.context;
    const before = this.#applied?.plan;
    const members = this.#mirror.clusterSet?.members;
    if (!members) return before;
    const published = parseRecords(brokerTypes.gateway, this.#gateways.items());
    const awaited = this.#known.filter(
      old => !published.some(each => each.cluster === old.cluster),
    );
    const gateways = [...published, ...awaited];
    const plan = planTunnels({ cluster, address, members, gateways });
    const loses = before?.peers.some(old => !plan?.peers.some(p => p.publicKey === old.publicKey));
    if (loses && !(await this.#mirror.isIntact())) return before;
    this.#known = gateways.filter(each => members.some(member => member.cluster === each.cluster));
    return plan;
  }

  async #syncTunnels(): Promise<Outcome> {
    const { log } = this.context;
    const plan = await this.#plan();
    if (!plan) return { waitingFor: 'the broker' };
    for (const refusal of plan.refused) {
      if (!this.#applied?.plan.refused.includes(refusal)) log.warn(`Not routed: ${refusal}`);
    }

    this.#applied = { plan, cable: await this.#tunnels.apply(plan) };
    this.#routines.record.wake();
    this.#routines.ranges.wake();
    return { requeueAfterMs: REPAIR_INTERVAL_MS };
  }

  async #publishRecord(): Promise<Outcome | void> {
    // Publishing no term before the Lease is read would make peers drop a working gateway.
    if (!this.#applied || !this.#lease.settled) return { waitingFor: 'the Lease' };
    const { cluster, node, address, broker } = this.context;
    const { publicKey, port, live } = this.#applied.cable;
    const connectedTo = live.filter(peer => peer.active).map(peer => peer.cluster);
    const { term } = this.#lease;
    const spec: GatewaySpec = { cluster, node, address, port, publicKey, term, connectedTo };
    const name = { namespace: broker.namespace, name: `${cluster}.${node}` };
    await new Applier(broker.client, FIELD_MANAGER, 'gateway').ensure(
      toRecord(brokerTypes.gateway, name, spec),
      this.#gateways.get(name),
    );
  }

  async #publishRanges(): Promise<void> {
    // A standby or a gateway that lost the broker may know less than the last writer did.
    if (!this.#applied || this.#lease.term === undefined || this.#mirror.failure) return;
    const { local, namespace } = this.context;
    const wanted = toRangesConfigMap(namespace, this.#applied.plan.ranges);
    const applier = new Applier(local, FIELD_MANAGER, 'gateway');
    await applier.ensure(wanted, this.#ranges.get(wanted.metadata));
  }

  #highestOtherTerm(): number {
    const { cluster, node } = this.context;
    const terms = parseRecords(brokerTypes.gateway, this.#gateways.items())
      .filter(gateway => gateway.cluster === cluster && gateway.node !== node)
      .map(gateway => gateway.term ?? 0);
    return Math.max(0, ...terms);
  }
}
