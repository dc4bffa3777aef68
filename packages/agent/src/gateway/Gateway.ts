import { isIPv4 } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { GATEWAY_LABEL, PUBLIC_ADDRESS_ANNOTATION } from '@atoll/broker';
import { builtinTypes, Pod, WatchCache } from '@atoll/kube';
import { CABLES, isEncrypted, REPAIR_INTERVAL_MS, repairIntervalMs } from '../kernel/layout';
import { mtuAt, readNetwork } from '../kernel/readNetwork';
import { ROUND_MS } from '../probes/Liveness';
import { Agent, MemberContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { isGoneOr, isRemoved } from '../runtime/isRemoved';
import { RevocationWatch } from '../runtime/RevocationWatch';
import { Outcome, Routine } from '../runtime/Routine';
import { NoDeviceError } from './cables/Cable';
import { Cables } from './cables/Cables';
import { CallReporter } from './calls/CallReporter';
import { RulePublisher } from './calls/RulePublisher';
import { Election } from './election/Election';
import { Firewall } from './firewall/Firewall';
import { gatewayMetrics } from './gatewayMetrics';
import { gatewayNews } from './gatewayNews';
import { KeyRotation } from './KeyRotation';
import { LoadBalancer } from './LoadBalancer';
import { MachineFinder } from './machines/MachineFinder';
import { MeshView, MeshWatch } from './MeshWatch';
import { NodeReports } from './nodes/NodeReports';
import { Paths } from './paths/Paths';
import { planTunnels, TunnelPlan } from './planTunnels';
import { GatewayNews, Publisher } from './Publisher';
import { Tunnels } from './Tunnels';

// Time to hand over, and for the tunnel device's pod to end.
const RETIREMENT_MS = 4_000;
// The cables' packets may be fragmented on the way, so probes cannot tell that a path is any wider.
const WIDEST_PATH = 1500;

/** Keeps a warm tunnel to every remote gateway, and forwards whatever it is sent. */
export class Gateway implements Agent {
  readonly #caches = new CacheGroup();
  readonly #reports = new NodeReports();
  readonly #cables: Cables;
  readonly #rotation: KeyRotation;
  readonly #tunnels: Tunnels;
  readonly #routine: Routine;
  readonly #switch: Routine;
  readonly #loadBalancer: LoadBalancer;
  readonly #paths: Paths;
  readonly #mesh: MeshWatch;
  readonly #firewall: Firewall;
  readonly #rules: RulePublisher;
  readonly #calls: CallReporter;
  readonly #machines: MachineFinder;
  readonly #election: Election;
  readonly #publisher: Publisher;
  readonly #devicePods: WatchCache<Pod>;
  #planned?: { view: MeshView; plan?: TunnelPlan };
  #applied?: TunnelPlan;
  #isReady = false;
  #isRetiring = false;

  constructor(private readonly context: MemberContext & NodeContext) {
    const { local, namespace, cluster, node, address, log } = context;
    this.#routine = new Routine('Tunnels', log, () => this.#sync().finally(() => this.#tell()));
    const { wake } = this.#routine;
    const onView = () => {
      this.#firewall.wake();
      this.#tell();
      wake();
    };

    this.#switch = new Routine('Leaders', log, async () => {
      if (!this.#tunnels.isBehind) return this.#tell();
      if (!this.#mesh.nodes.isPaused) await this.#tunnels.followLeaders();
      wake();
    });
    this.#cables = new Cables(address, wake);
    this.#rotation = new KeyRotation(this.#cables, log);
    this.#paths = new Paths(
      { cluster, node },
      {
        onChange: this.#switch.wake,
        onError: error => log.error(`Cannot answer probes of its ports: ${error.message}`),
      },
    );
    this.#tunnels = new Tunnels(this.#cables, this.#paths);
    this.#mesh = new MeshWatch(context, this.#caches, {
      onChange: onView,
      isAlive: gateway => this.#paths.isAlive(gateway),
    });
    const isActive = () => this.#election.term !== undefined;
    this.#rules = new RulePublisher(context, this.#caches, {
      isDue: () => isActive() && this.#mesh.view?.policy.network === 'exports-only',
      onPublished: () => this.#publisher.wake(),
    });
    this.#calls = new CallReporter(context, isActive);
    const revocations = new RevocationWatch(context, this.#caches);
    this.#firewall = new Firewall(context, this.#mesh, revocations, {
      onEnforced: wake,
      onOpenings: openings => {
        for (const each of [this.#rules, this.#calls]) each.setRules(openings);
      },
    });
    this.#publisher = new Publisher(context, this.#mesh, this.#caches, () => this.#news());
    this.#machines = new MachineFinder(context, this.#mesh, () => this.#publisher.wake());
    this.#election = new Election(context, {
      fitness: () => ({
        ready: this.#isReady,
        willing: this.#isWilling(),
        reach: this.#paths.connected().length,
      }),
      publishedTerm: () => {
        const siblings = this.#mesh.view?.gateways.filter(
          each => each.cluster === cluster && each.node !== node,
        );
        return Math.max(0, ...(siblings ?? []).map(each => each.term ?? 0));
      },
      onChange: () => {
        this.#publisher.wake();
        this.#rules.update();
      },
      onCalls: (from, calls) => {
        if (this.#mesh.view?.nodes.some(each => each.address === from)) this.#calls.hear(calls);
      },
      onReport: (from, report) => this.#reports.hear(from, report) && this.#publisher.wake(),
    });
    this.#loadBalancer = new LoadBalancer(context, this.#caches, {
      ports: () =>
        this.#applied &&
        this.#cables.running.flatMap(({ name }) => (isEncrypted(name) ? CABLES[name].port : [])),
      gateways: () =>
        isActive()
          ? this.#mesh.nodes.facts()?.flatMap(each => (each.isGateway ? each.name : []))
          : undefined,
      onChange: () => this.#publisher.wake(),
    });
    this.#devicePods = this.#caches.watch(local, builtinTypes.pod, {
      namespace,
      labelSelector: 'app.kubernetes.io/component=tunnel-device',
      fieldSelector: `spec.nodeName=${node}`,
      metadataOnly: true,
    });
    this.#devicePods.onObject(onView);
    onView();
  }

  problem(): string | undefined {
    const typed = this.#ownNode()?.publicAddress;
    return (
      this.#mesh.mirror.problem() ??
      this.#caches.problem() ??
      this.#routine.problem ??
      this.#tunnels.problem ??
      this.#loadBalancer.problem ??
      this.#firewall.problem ??
      this.#rules.problem ??
      this.#machines.problem ??
      this.#publisher.problem ??
      (typed && !isIPv4(typed)
        ? `The node's ${PUBLIC_ADDRESS_ANNOTATION} is "${typed}", which is not an IPv4 address`
        : undefined)
    );
  }

  metrics(): Promise<string> {
    return gatewayMetrics(this.#news());
  }

  async stop(): Promise<void> {
    const ownNode = { ...builtinTypes.node, metadata: { name: this.context.node } };
    const reasons = await Promise.all([
      isRemoved(this.context, 'atoll-gateway'),
      isGoneOr(this.context, ownNode, live => live.metadata.labels?.[GATEWAY_LABEL] !== 'true'),
    ]);
    const isFinal = reasons.includes(true) && !this.#mesh.nodes.isPaused;
    if (isFinal) {
      this.#isRetiring = true;
      this.#tell();
      await delay(RETIREMENT_MS);
    }
    const workers = [this.#switch, this.#routine, this.#firewall, this.#machines];
    await Promise.all(workers.map(each => each.stop()));
    for (const each of [this.#caches, this.#paths, this.#cables]) each.stop();
    // A request to a server that is away may take long, and the next agent must not wait for it.
    const writers = [
      ...[this.#election, this.#loadBalancer].map(each => each.stop({ isFinal })),
      ...[this.#publisher, this.#rules, this.#calls, this.#mesh].map(each => each.stop()),
    ];
    await Promise.race([Promise.all(writers), delay(1_000)]);
    if (!isFinal) return;
    await Promise.all([this.#tunnels.remove(), this.#mesh.forget(), this.#firewall.forget()]);
    this.context.log.info('Removed the tunnels and the key from the node');
  }

  #ownNode() {
    return this.#mesh.view?.nodes.find(each => each.name === this.context.node);
  }

  #isWilling(): boolean {
    const own = this.#ownNode();
    const isPausedStandby = this.#mesh.nodes.isPaused && this.#election.term === undefined;
    const losesDevice = this.#devicePods.items().some(pod => pod.metadata.deletionTimestamp);
    const isLeaving = this.#isRetiring || !own?.isGateway || own.isCordoned;
    return !isLeaving && !losesDevice && !isPausedStandby && !this.#rotation.isUnderWay;
  }

  #tell(): void {
    const canCheck = this.#paths.beacons(this.context.cluster).length > 0;
    this.#reports.expect(this.#mesh.view?.nodes ?? [], canCheck);
    this.#election.update();
    this.#rules.update();
    this.#loadBalancer.update();
    this.#publisher.wake();
  }

  /** A large set's plan takes long to make, and changes only with the view. */
  #plan(view: MeshView): TunnelPlan | undefined {
    const { cluster, node } = this.context;
    if (this.#planned?.view !== view) {
      const spared = new Map([
        ...view.nodes.map(each => [each.address, `the node ${each.name}`] as const),
        ...view.brokerAddresses.map(each => [each, 'the broker'] as const),
      ]);
      this.#planned = { view, plan: planTunnels({ ...view, cluster, node, spared }) };
    }
    return this.#planned.plan;
  }

  async #sync(): Promise<Outcome> {
    const { address, log } = this.context;
    const { view } = this.#mesh;
    if (!view) return { waitingFor: 'the broker' };
    const { cable = 'wireguard', keyRevision } = view.policy;
    if (cable === 'none') return { waitingFor: 'its removal, since the set has no cable' };
    const plan = this.#plan(view);
    if (!plan)
      return { waitingFor: 'an address in its MeshMember, which has room for 16 gateways' };
    const { isPaused } = this.#mesh.nodes;
    if (!this.#firewall.isInPlace && !isPaused) return { waitingFor: 'the firewall' };
    for (const refusal of plan.refused) {
      if (!this.#applied?.refused.includes(refusal)) log.warn(`Not routed: ${refusal}`);
    }

    const network = await readNetwork();
    const { links } = this.#paths;
    const peers = plan.remotes.flatMap(remote => remote.peers);
    await this.#cables.run(links.setPeers(peers, cable, network), keyRevision);
    const mayChange = !this.#mesh.mirror.problem() && !this.#mesh.nodes.isPaused;
    const isWarm = peers.every(peer => links.of(peer).isAnswering);
    await this.#rotation.advance(keyRevision, { election: this.#election, mayChange, isWarm });
    const mtu = Math.min(mtuAt(network, address), WIDEST_PATH);
    links.probe({ ownKeys: this.#cables.publicKeys, mtu });
    this.#paths.setRemotes(plan.remotes);
    this.#election.setSiblings(view.nodes);
    // After a restart, the tunnels that are in place know better than the records who leads.
    if (!this.#applied) await delay(2 * ROUND_MS);

    const nodeAddresses = view.nodes.map(each => each.address);
    try {
      if (!isPaused) await this.#tunnels.apply({ plan, mtu, nodeAddresses }, network);
      this.#applied = plan;
      this.#isReady = true;
    } catch (error) {
      // After any other failure, what was set up goes on working.
      if (error instanceof NoDeviceError) this.#isReady = false;
      throw error;
    } finally {
      this.#election.start();
    }
    // It is behind when the cables have told of endpoints that the paths did not know.
    const isBehind = !isPaused && this.#tunnels.isBehind;
    if (isBehind) return { requeueAfterMs: ROUND_MS };
    // IPsec dials again, and endpoints take their turns, only in a pass.
    const isSteady =
      !this.#rotation.isUnderWay &&
      peers.every(peer => links.of(peer).isReachable && !links.isTrying(peer));
    const ranges = plan.remotes.flatMap(remote => remote.ranges).length;
    return { requeueAfterMs: isSteady ? repairIntervalMs(ranges) : REPAIR_INTERVAL_MS };
  }

  /** Nobody has asked for unencrypted packets to go to an address that a cloud happened to give. */
  #publicAddress({ gateways }: MeshView): string | undefined {
    const { cluster, node, address } = this.context;
    const { publicAddress: typed = '', externalAddress } = this.#ownNode() ?? {};
    const found = this.#loadBalancer.isKnown
      ? (this.#loadBalancer.address ?? externalAddress)
      : gateways.find(each => each.cluster === cluster && each.node === node)?.publicAddress;
    const isSafe = this.#cables.running.every(cable => isEncrypted(cable.name));
    const chosen = isIPv4(typed) ? typed : isSafe && found;
    return chosen && chosen !== address ? chosen : undefined;
  }

  #news(): GatewayNews | undefined {
    const { view } = this.#mesh;
    // Publishing no term before the Lease is read would take a working gateway from the status.
    if (!view || !this.#applied || !this.#election.isSettled) return undefined;
    const { cluster, node, address } = this.context;
    return gatewayNews({
      own: {
        ...{ cluster, node, address, publicAddress: this.#publicAddress(view) },
        ...{ term: this.#election.term, machines: this.#machines.machines },
      },
      ...{ view, plan: this.#applied, paths: this.#paths, cables: this.#cables },
      standbys: this.#election.reachable,
      guardsCalls: this.#rules.hasPublished,
      report: {
        nodes: this.#reports.checks(),
        droppedPackets: this.#tunnels.droppedPackets + this.#firewall.droppedPackets,
      },
    });
  }
}
