import {
  brokerTypes,
  GatewaySpec,
  LOCAL_STATE,
  LocalState,
  parseLocalState,
  parseRecord,
  toLocalStateConfigMap,
  toRecord,
  tunnelReportName,
  TunnelReportSpec,
} from '@atoll/broker';
import { Applier, builtinTypes, ConfigMap, hashOf, WatchCache } from '@atoll/kube';
import { ROUND_MS } from '../probes/Liveness';
import { MemberContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { Outcome, Routine } from '../runtime/Routine';
import { MeshWatch } from './MeshWatch';

const FIELD_MANAGER = 'atoll-gateway';
const REPORT_INTERVAL_MS = 15_000;

/** What a gateway has to tell. Only the active one tells the last two. */
export interface GatewayNews {
  record: GatewaySpec;
  state: LocalState;
  report: TunnelReportSpec;
}

/** Writes to the API servers. Its routines are apart, so that one that hangs delays no other. */
export class Publisher {
  readonly #state: WatchCache<ConfigMap>;
  readonly #routines: Routine[];
  #reported?: { states: string; at: number };

  constructor(
    private readonly context: MemberContext & NodeContext,
    private readonly mesh: MeshWatch,
    caches: CacheGroup,
    news: () => GatewayNews | undefined,
  ) {
    const { local, namespace, log } = context;
    const routine = (name: string, publish: (news: GatewayNews) => Promise<Outcome | void>) =>
      new Routine(name, log, async () => {
        const current = news();
        return current ? publish(current) : { waitingFor: 'the tunnel device and the Lease' };
      });
    this.#routines = [
      routine('MeshGateway', each => this.#publishRecord(each)),
      routine(LOCAL_STATE, each => this.#publishState(each)),
      routine('TunnelReport', each => this.#publishReport(each)),
    ];
    const fieldSelector = `metadata.name=${LOCAL_STATE}`;
    this.#state = caches.watch(local, builtinTypes.configMap, { namespace, fieldSelector });
  }

  get problem(): string | undefined {
    return this.#routines.find(routine => routine.problem)?.problem;
  }

  wake(): void {
    for (const routine of this.#routines) routine.wake();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#routines.map(routine => routine.stop()));
  }

  async #publishRecord({ record }: GatewayNews): Promise<void> {
    const { cluster, node, broker } = this.context;
    const applier = new Applier(broker.client, FIELD_MANAGER, 'gateway');
    const name = { namespace: broker.namespace, name: `${cluster}.${node}` };
    const gateways = this.mesh.nodes
      .facts()
      ?.filter(each => each.isGateway)
      .map(each => each.name);
    if (!gateways?.includes(node)) return;
    await applier.ensure(toRecord(brokerTypes.gateway, name, record), this.mesh.records.get(name));
    if (record.term === undefined) return;

    for (const other of this.mesh.records.items()) {
      const spec = parseRecord(brokerTypes.gateway, other);
      if (spec?.cluster === cluster && !gateways.includes(spec.node)) await applier.delete(other);
    }
  }

  async #publishState({ record, state }: GatewayNews): Promise<void> {
    if (record.term === undefined) return;
    const { local, namespace } = this.context;
    const name = { namespace, name: LOCAL_STATE };
    const live = this.#state.synced
      ? this.#state.get(name)
      : await local.get(builtinTypes.configMap, name);
    // The last gateway's rules for calls stand until this one has published its own.
    const guardsCalls =
      state.network === 'exports-only'
        ? (state.guardsCalls ?? parseLocalState(live)?.guardsCalls)
        : undefined;
    const wanted = toLocalStateConfigMap(namespace, { ...state, guardsCalls });
    await new Applier(local, FIELD_MANAGER, 'gateway').ensure(wanted, live);
  }

  /** A change of state goes at once, and mere figures can wait. */
  async #publishReport({ record, report }: GatewayNews): Promise<Outcome | void> {
    if (record.term === undefined) return;
    // The last report stands until this agent has heard the nodes for itself.
    if (!report.nodes) return { requeueAfterMs: ROUND_MS };
    const { cluster, broker } = this.context;
    const states = hashOf([
      record.term,
      report.refused,
      report.nodes,
      report.connections.map(each => [
        each.cluster,
        each.state,
        each.gateway,
        each.endpoint,
        each.relay,
        each.mtu,
      ]),
    ]);
    if (states === this.#reported?.states && Date.now() - this.#reported.at < REPORT_INTERVAL_MS)
      return;
    const name = { namespace: broker.namespace, name: tunnelReportName(cluster) };
    await broker.client.apply(toRecord(brokerTypes.tunnels, name, report), FIELD_MANAGER);
    this.#reported = { states, at: Date.now() };
  }
}
