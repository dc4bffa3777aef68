import { lookup } from 'node:dns/promises';
import { isIPv4 } from 'node:net';
import {
  Applier,
  builtinTypes,
  ConfigMap,
  EndpointSlice,
  hashOf,
  KubeObject,
  MANAGED_LABEL,
  Service,
  WatchCache,
} from '@atoll/kube';
import * as z from 'zod';
import { ClusterContext, NodeContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { Outcome, Routine } from '../runtime/Routine';

/** The chart makes it when load balancers are wanted. It owns their Services, so they go with it. */
const SETTINGS = 'atoll-load-balancer';
const CLASS_ANNOTATION = 'atoll.dev/class';
const FIELD_MANAGER = 'atoll-gateway';
const LABELS = { 'app.kubernetes.io/component': 'load-balancer' };
// The addresses behind a load balancer's name change.
const RECHECK_MS = 30_000;

const settingsSchema = z.object({
  annotations: z.record(z.string(), z.string()).optional(),
  className: z.string().optional(),
});

export interface LoadBalancerHooks {
  /** The cables' UDP ports, once they are known. */
  ports(): number[] | undefined;
  /** The cluster's gateway nodes, if this one is to clear up after former ones. */
  gateways(): string[] | undefined;
  onChange(): void;
}

const nameOf = (node: string) => `atoll-gateway-${hashOf(node, 8)}`;
const ownedBy = ({ apiVersion, kind, metadata: { name, uid = '' } }: KubeObject) => ({
  ownerReferences: [{ apiVersion, kind, name, uid }],
});
const portsOf = (ports: number[]) =>
  ports.map(port => ({ name: `udp-${port}`, protocol: 'UDP', port }));

/**
 * A LoadBalancer Service in front of this gateway alone, since a standby must be in reach too. A
 * DaemonSet's pods have no label of their own to select, so the Service's one endpoint is written here.
 */
export class LoadBalancer {
  /** Missing until the cloud has given it one. */
  address?: string;
  /** False until the Service has been read, or found not to be wanted. */
  isKnown = false;
  readonly #settings: WatchCache<ConfigMap>;
  readonly #routine: Routine;
  readonly #applier: Applier;
  #services?: WatchCache<Service>;
  #inputs = '';

  constructor(
    private readonly context: ClusterContext & NodeContext,
    caches: CacheGroup,
    private readonly hooks: LoadBalancerHooks,
  ) {
    const { local, namespace, log } = context;
    this.#applier = new Applier(local, FIELD_MANAGER, 'gateway');
    this.#routine = new Routine('LoadBalancer', log, () => this.#sync());
    const fieldSelector = `metadata.name=${SETTINGS}`;
    this.#settings = caches.watch(local, builtinTypes.configMap, { namespace, fieldSelector });
    this.#settings.onChange(this.#routine.wake);
  }

  get problem(): string | undefined {
    return this.#services?.failure?.message ?? this.#routine.problem;
  }

  /** Call it when what the hooks give may have changed. */
  update(): void {
    const inputs = JSON.stringify([this.hooks.ports(), this.hooks.gateways()]);
    if (inputs !== this.#inputs) this.#routine.wake();
    this.#inputs = inputs;
  }

  async stop({ isFinal }: { isFinal: boolean }): Promise<void> {
    await this.#routine.stop();
    this.#services?.stop();
    const own = isFinal && this.#own();
    // Else the active gateway deletes it, or it goes with the chart.
    if (own) await this.#applier.delete(own).catch(() => {});
  }

  #own(): Service | undefined {
    const { namespace, node } = this.context;
    return this.#services?.get({ namespace, name: nameOf(node) });
  }

  async #sync(): Promise<Outcome | void> {
    const { local, namespace, node } = this.context;
    const [[settings], ports] = [this.#settings.items(), this.hooks.ports()];
    if (!this.#settings.synced || !ports) return undefined;
    if (!settings) {
      this.#services?.stop();
      this.#services = undefined;
      return this.#setAddress(undefined);
    }
    const labelSelector = `${MANAGED_LABEL},app.kubernetes.io/component=load-balancer`;
    this.#services ??= new WatchCache(local, builtinTypes.service, {
      namespace,
      labelSelector,
    }).onChange(this.#routine.wake);
    if (!this.#services.synced) return { waitingFor: 'its Services' };

    const gateways = this.hooks.gateways()?.map(nameOf);
    for (const service of this.#services.items()) {
      const { name } = service.metadata;
      const isWanted = name === nameOf(node) ? ports.length : (gateways?.includes(name) ?? true);
      if (!isWanted) await this.#applier.delete(service);
    }
    if (!ports.length) return this.#setAddress(undefined);
    const service = await this.#ensure(settings, ports);
    this.#setAddress(await this.#addressOf(service));
    return { requeueAfterMs: RECHECK_MS };
  }

  async #ensure(settings: ConfigMap, ports: number[]): Promise<Service> {
    const { namespace, node, address } = this.context;
    const { annotations, className } = settingsSchema.parse(
      JSON.parse(settings.data?.['settings.json'] ?? '{}'),
    );
    const name = nameOf(node);
    const live = this.#own();
    const loadBalancerClass = className === '' ? undefined : className;
    if (live && live.metadata.annotations?.[CLASS_ANNOTATION] !== loadBalancerClass) {
      // The class of a Service cannot change. Its own field will not do, since a webhook may fill that in.
      await this.#applier.delete(live);
      return { ...live, status: {} };
    }
    const service = await this.#applier.ensure<Service>(
      {
        ...builtinTypes.service,
        metadata: {
          ...{ namespace, name, labels: LABELS, ...ownedBy(settings) },
          annotations: {
            ...annotations,
            'atoll.dev/node': node,
            ...(loadBalancerClass && { [CLASS_ANNOTATION]: loadBalancerClass }),
          },
        },
        spec: {
          ...{ type: 'LoadBalancer', externalTrafficPolicy: 'Local', loadBalancerClass },
          ...{ ipFamilies: ['IPv4'], ports: portsOf(ports) },
        },
      },
      live,
    );
    await this.#applier.ensure<EndpointSlice>({
      ...builtinTypes.endpointSlice,
      metadata: {
        ...{ namespace, name, ...ownedBy({ ...service, ...builtinTypes.service }) },
        labels: {
          'kubernetes.io/service-name': name,
          'endpointslice.kubernetes.io/managed-by': 'gateway.atoll.dev',
        },
      },
      addressType: 'IPv4',
      ports: portsOf(ports),
      endpoints: [{ addresses: [address], nodeName: node, conditions: { ready: true } }],
    });
    return service;
  }

  /** A name that does not resolve for a moment takes no address away. */
  async #addressOf({ status }: Service): Promise<string | undefined> {
    const ingress = status?.loadBalancer?.ingress ?? [];
    const given = ingress.find(({ ip = '' }) => isIPv4(ip))?.ip;
    const hostname = ingress.find(each => each.hostname)?.hostname;
    if (given ?? !hostname) return given;
    const found = await lookup(hostname ?? '', { all: true, family: 4 }).catch(() => []);
    const addresses = found.map(each => each.address).sort();
    return addresses.find(each => each === this.address) ?? addresses[0] ?? this.address;
  }

  #setAddress(address: string | undefined): void {
    if (this.isKnown && address === this.address) return;
    [this.address, this.isKnown] = [address, true];
    this.hooks.onChange();
  }
}
