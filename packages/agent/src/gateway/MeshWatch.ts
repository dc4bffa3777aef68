import { lookup } from 'node:dns/promises';
import {
  brokerTypes,
  GatewaySpec,
  MemberSpec,
  parseRecord,
  PolicySpec,
  RawRecord,
} from '@atoll/broker';
import { WatchCache } from '@atoll/kube';
import { DIRECTORIES, REPAIR_INTERVAL_MS } from '../kernel/layout';
import { MemberContext, NodeContext } from '../runtime/Agent';
import { BrokerMirror } from '../runtime/BrokerMirror';
import { CacheGroup } from '../runtime/CacheGroup';
import { NodeFacts, NodeWatch } from '../runtime/NodeWatch';
import { Outcome, Routine } from '../runtime/Routine';
import { Saved } from '../runtime/Saved';

export interface MeshView {
  policy: PolicySpec;
  members: MemberSpec[];
  gateways: GatewaySpec[];
  nodes: NodeFacts[];
  brokerAddresses: string[];
}

const nameOf = ({ cluster, node }: GatewaySpec) => `${cluster}.${node}`;

/** All that a gateway knows from API servers. It outlives their outages, and a reboot. */
export class MeshWatch {
  readonly mirror: BrokerMirror;
  readonly records: WatchCache<RawRecord>;
  readonly nodes: NodeWatch;
  readonly #saved = new Saved<MeshView>(`${DIRECTORIES.lasting}/mesh.json`);
  readonly #routines: Record<'broker' | 'nodes', Routine>;

  constructor(
    private readonly context: MemberContext & NodeContext,
    caches: CacheGroup,
    private readonly hooks: { onChange(): void; isAlive(gateway: GatewaySpec): boolean },
  ) {
    this.#routines = {
      broker: new Routine('Members', context.log, () => this.#readBroker()),
      nodes: new Routine('Nodes', context.log, async () => this.#update({})),
    };
    const { wake } = this.#routines.broker;
    this.mirror = new BrokerMirror(context);
    this.mirror.onRules(wake);
    this.records = this.mirror.watch(brokerTypes.gateway).onChange(wake);
    this.nodes = new NodeWatch(context, caches, this.#routines.nodes.wake);
    caches.onSynced(wake);
  }

  get view(): MeshView | undefined {
    return this.#saved.value;
  }

  async stop(): Promise<void> {
    await Promise.all([this.mirror, ...Object.values(this.#routines)].map(each => each.stop()));
  }

  forget(): Promise<void> {
    return this.#saved.remove();
  }

  #update(change: Partial<MeshView>): void {
    const { policy, members, gateways, brokerAddresses } = { ...this.view, ...change };
    const nodes = this.nodes.facts() ?? this.view?.nodes;
    if (!policy || !members || !gateways || !brokerAddresses || !nodes) return;
    if (this.#saved.set({ policy, members, gateways, nodes, brokerAddresses }))
      this.hooks.onChange();
  }

  async #readBroker(): Promise<Outcome | void> {
    const set = this.mirror.clusterSet;
    if (!set) return undefined;
    const isMember = ({ cluster }: { cluster: string }) =>
      set.members.some(each => each.cluster === cluster);
    const again = { requeueAfterMs: REPAIR_INTERVAL_MS };
    if (this.view?.members.some(each => !isMember(each)) && !(await this.mirror.isIntact()))
      return again;

    const known = this.view?.gateways ?? [];
    const settled = new Set(known.map(each => `${nameOf(each)} ${each.publicKey}`));
    const isSettled = (each: GatewaySpec) =>
      Number(settled.has(`${nameOf(each)} ${each.publicKey}`));
    const age = ({ metadata }: RawRecord) => `${metadata.creationTimestamp} ${metadata.name}`;
    // Whoever had a key first keeps it, so a member that copies one displaces nobody.
    const published = this.records
      .items()
      .sort((a, b) => (age(a) < age(b) ? -1 : 1))
      .flatMap(record => parseRecord(brokerTypes.gateway, record) ?? [])
      .sort((a, b) => isSettled(b) - isSettled(a));
    // The broker may only have lost the record of a gateway that still answers.
    const names = new Set(published.map(nameOf));
    const awaited = known.filter(each => !names.has(nameOf(each)) && this.hooks.isAlive(each));
    const gateways = [...awaited, ...published].filter(isMember);

    const { hostname } = new URL(this.context.broker.client.connection.server);
    const found = await lookup(hostname, { all: true, family: 4 }).catch(() => undefined);
    const brokerAddresses =
      found?.map(each => each.address).sort() ?? this.view?.brokerAddresses ?? [];
    this.#update({ ...set, gateways, brokerAddresses });
    return awaited.length ? again : undefined;
  }
}
