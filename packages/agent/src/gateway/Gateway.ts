import { isIPv4 } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { GATEWAY_LABEL, PUBLIC_ADDRESS_ANNOTATION } from '@atoll/broker';
import { builtinTypes, Pod, WatchCache } from '@atoll/kube';
import { REPAIR_INTERVAL_MS } from '../kernel/layout';
import { mtuAt, readNetwork } from '../kernel/readNetwork';
import { ROUND_MS } from '../probes/Liveness';
import { Agent, MemberContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { isGoneOr, isRemoved } from '../runtime/isRemoved';
import { RevocationWatch } from '../runtime/RevocationWatch';
import { Outcome, Routine } from '../runtime/Routine';
import { Cable } from './cables/Cable';
import { VxlanCable } from './cables/VxlanCable';
import { NoDeviceError, WireGuardCable } from './cables/WireGuardCable';
import { WireGuardKey } from './cables/WireGuardKey';
import { CallReporter } from './calls/CallReporter';
import { RulePublisher } from './calls/RulePublisher';
import { Election } from './election/Election';
import { Firewall } from './firewall/Firewall';
import { gatewayMetrics } from './gatewayMetrics';
import { MachineFinder } from './machines/MachineFinder';
import { MeshView, MeshWatch } from './MeshWatch';
import { NodeReports } from './nodes/NodeReports';
import { Paths } from './Paths';
import { planTunnels, TunnelPlan } from './planTunnels';
import { GatewayNews, Publisher } from './Publisher';
import { Tunnels } from './Tunnels';

// Time to hand over, and for the tunnel device's pod to end.
const RETIREMENT_MS = 4_000;
// A sibling that never takes over must not keep an old key in use.
const ROTATION_PATIENCE_MS = 30_000;
// The cables' packets may be fragmented on the way, so probes cannot tell that a path is any wider.
const WIDEST_PATH = 1500;

/** Keeps a warm tunnel to every remote gateway, and forwards whatever it is sent. */
export class Gateway implements Agent {
  readonly #caches = new CacheGroup();
  readonly #key = new WireGuardKey();
  readonly #reports = new NodeReports();
  readonly #cable: Cable;
  readonly #tunnels: Tunnels;
  readonly #routine: Routine;
  readonly #paths: Paths;
  readonly #mesh: MeshWatch;
  readonly #firewall: Firewall;
  readonly #rules: RulePublisher;
  readonly #calls: CallReporter;
  readonly #machines: MachineFinder;
  readonly #election: Election;
  readonly #publisher: Publisher;
  readonly #devicePods: WatchCache<Pod>;
  #applied?: TunnelPlan;
  #isReady = false;
  #isRetiring = false;
  #outdatedSince?: number;

  constructor(private readonly context: MemberContext & NodeContext) {
    const { local, namespace, cluster, node, address, log } = context;
    this.#cable =
      context.cable === 'vxlan' ? new VxlanCable(address) : new WireGuardCable(this.#key);
    this.#tunnels = new Tunnels(this.#cable);
    this.#routine = new Routine('Tunnels', log, () => this.#sync().finally(() => this.#tell()));
    const { wake } = this.#routine;
    const onView = () => {
      this.#firewall.wake();
      this.#tell();
      wake();
    };

    this.#paths = new Paths(() =>
      this.#tunnels.isBehind(this.#paths.current()) ? wake() : this.#tell(),
    );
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
    await Promise.all([this.#routine.stop(), this.#firewall.stop(), this.#machines.stop()]);
    this.#caches.stop();
    this.#paths.stop();
    // A request to a server that is away may take long, and the next agent must not wait for it.
    const writers = [
      this.#election.stop({ isFinal }),
      ...[this.#publisher, this.#rules, this.#calls, this.#mesh].map(each => each.stop()),
    ];
    await Promise.race([Promise.all(writers), delay(1_000)]);
    if (!isFinal) return;
    await Promise.all([
      this.#tunnels.remove(),
      this.#key.remove(),
      this.#mesh.forget(),
      this.#firewall.forget(),
    ]);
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
    return !isLeaving && !losesDevice && !isPausedStandby && this.#outdatedSince === undefined;
  }

  #tell(): void {
    const canCheck = this.#paths.beacons(this.context.cluster).length > 0;
    this.#reports.expect(this.#mesh.view?.nodes ?? [], canCheck);
    this.#election.update();
    this.#rules.update();
    this.#publisher.wake();
  }

  async #sync(): Promise<Outcome> {
    const { cluster, node, address, log } = this.context;
    const { view } = this.#mesh;
    if (!view) return { waitingFor: 'the broker' };
    const spared = new Map([
      ...view.nodes.map(each => [each.address, `the node ${each.name}`] as const),
      ...view.brokerAddresses.map(each => [each, 'the broker'] as const),
    ]);
    const plan = planTunnels({ ...view, cluster, node, spared });
    if (!plan)
      return { waitingFor: 'an address in its MeshMember, which has room for 16 gateways' };
    const { isPaused } = this.#mesh.nodes;
    if (!this.#firewall.isInPlace && !isPaused) return { waitingFor: 'the firewall' };
    for (const refusal of plan.refused) {
      if (!this.#applied?.refused.includes(refusal)) log.warn(`Not routed: ${refusal}`);
    }

    if (!isPaused) await this.#tunnels.followLeaders(this.#paths.current());
    if (this.context.cable === 'wireguard') await this.#ensureKey(view);
    const network = await readNetwork();
    const mtu = Math.min(mtuAt(network, address), WIDEST_PATH) - this.#cable.layout.overhead;
    this.#paths.setRemotes(plan.remotes, { ownKey: this.#cable.publicKey, mtu });
    this.#election.setSiblings(view.nodes);
    // After a restart, the tunnels that are in place know better than the records who leads.
    if (!this.#applied) await delay(2 * ROUND_MS);

    const wanted = {
      plan,
      paths: this.#paths.current(),
      mtu,
      nodeAddresses: view.nodes.map(each => each.address),
    };
    try {
      if (!isPaused) await this.#tunnels.apply(wanted, network);
      this.#applied = plan;
      this.#isReady = true;
    } catch (error) {
      // After any other failure, what was set up goes on working.
      if (error instanceof NoDeviceError) this.#isReady = false;
      throw error;
    } finally {
      this.#election.start();
    }
    return { requeueAfterMs: REPAIR_INTERVAL_MS };
  }

  /** A new key cuts the tunnels until the broker has passed it on, so the traffic moves away first. */
  async #ensureKey({ policy }: MeshView): Promise<void> {
    await this.#key.load(policy.keyRevision);
    const isDue = this.#key.isOutdated(policy.keyRevision);
    this.#outdatedSince = isDue ? (this.#outdatedSince ?? Date.now()) : undefined;
    if (!this.#outdatedSince || this.#mesh.mirror.problem() || this.#mesh.nodes.isPaused) return;
    if (!this.#election.isSettled) return;
    if (!this.#election.isDispensable && Date.now() - this.#outdatedSince < ROTATION_PATIENCE_MS)
      return;
    await this.#key.replace(policy.keyRevision);
    this.#outdatedSince = undefined;
    this.context.log.info('Made a new key');
  }

  #publicAddress(): string | undefined {
    const typed = this.#ownNode()?.publicAddress;
    return typed && isIPv4(typed) && typed !== this.context.address ? typed : undefined;
  }

  #news(): GatewayNews | undefined {
    const { view } = this.#mesh;
    // Publishing no term before the Lease is read would take a working gateway from the status.
    if (!view || !this.#applied || !this.#election.isSettled) return undefined;
    const { cluster, node, address } = this.context;
    const plan = this.#applied;
    const { probeAddress, localPods, localServices, globalCidrs, sharesSubnet, outside, refused } =
      plan;
    const { term } = this.#election;
    return {
      record: {
        ...{ cluster, node, address, probeAddress, term },
        publicAddress: this.#publicAddress(),
        port: this.#cable.layout.port,
        publicKey: this.#cable.publicKey,
        connectedTo: this.#paths.connected(),
        machines: this.#machines.machines,
        knowsProjects: true,
      },
      state: {
        ...{ localPods, localServices, globalCidrs, sharesSubnet, outside },
        beacons: this.#paths.beacons(cluster),
        remote: plan.remotes.flatMap(remote => remote.ranges),
        network: view.policy.network ?? 'flat',
        guardsCalls: this.#rules.hasPublished || undefined,
        gateways: view.nodes
          .filter(each => each.isGateway || each.name === node)
          .map(each => ({
            node: each.name,
            address: each.address,
            term: each.name === node ? (term ?? 0) : 0,
          })),
        unreachable: this.#paths.unreachable(),
      },
      report: {
        ...{ cluster, node, refused },
        connections: this.#paths.describe(
          this.#tunnels.traffic,
          this.#publicAddress() !== undefined,
        ),
        nodes: this.#reports.checks(),
        droppedPackets: this.#tunnels.droppedPackets + this.#firewall.droppedPackets,
      },
    };
  }
}
