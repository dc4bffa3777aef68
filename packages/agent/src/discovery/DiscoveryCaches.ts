import {
  brokerTypes,
  ExportRules,
  parseGrants,
  serviceKey,
  serviceKeyOfRecord,
} from '@atoll/broker';
import { builtinTypes, EndpointSlice, multiClusterTypes } from '@atoll/kube';
import { MemberContext } from '../runtime/Agent';
import { BrokerMirror } from '../runtime/BrokerMirror';
import { CacheGroup } from '../runtime/CacheGroup';
import { RevocationWatch } from '../runtime/RevocationWatch';
import { NewNodeWatch } from './exports/NewNodeWatch';
import { SLICE_LABELS } from './labels';
import { importKeyOf } from './names';
import { TunnelWatch } from './TunnelWatch';

/** An imported slice belongs to its import, and any other to its Service. */
export function keyOfSlice(slice: EndpointSlice): string | undefined {
  const { namespace = '', labels } = slice.metadata;
  const service = labels?.[SLICE_LABELS.service];
  return importKeyOf(slice) ?? (service && serviceKey({ namespace, service }));
}

/** All that discovery reads, from its own cluster and from the broker. */
export class DiscoveryCaches {
  readonly local;
  readonly broker;
  readonly mirror: BrokerMirror;
  readonly tunnels: TunnelWatch;
  readonly newNodes: NewNodeWatch;
  readonly #revocations: RevocationWatch;
  readonly #local = new CacheGroup();

  constructor(context: MemberContext) {
    const { local } = context;
    const group = this.#local;
    this.local = {
      namespaces: group.watch(local, builtinTypes.namespace, { metadataOnly: true }),
      services: group.watch(local, builtinTypes.service, { indexBy: importKeyOf }),
      slices: group.watch(local, builtinTypes.endpointSlice, { indexBy: keyOfSlice }),
      exports: group.watch(local, multiClusterTypes.serviceExport),
      imports: group.watch(local, multiClusterTypes.serviceImport, { indexBy: importKeyOf }),
    };
    this.tunnels = new TunnelWatch(context, group);
    this.newNodes = new NewNodeWatch(context, group);
    this.#revocations = new RevocationWatch(context, group);
    this.mirror = new BrokerMirror(context);
    this.broker = {
      grants: this.mirror.watch(brokerTypes.grant, serviceKeyOfRecord),
      services: this.mirror.watch(brokerTypes.service, serviceKeyOfRecord),
      endpoints: this.mirror.watch(brokerTypes.endpoints, serviceKeyOfRecord),
    };
  }

  /** Whether the cluster's own objects are known. */
  get synced(): boolean {
    return this.#local.synced;
  }

  /** Called when any verdict may have changed. */
  onRules(listener: () => void): void {
    this.#local.onSynced(listener);
    const ifKnown = () => this.synced && this.mirror.clusterSet && listener();
    this.mirror.onRules(ifKnown);
    this.#revocations.onChange(ifKnown);
  }

  /** `undefined` means unknown. */
  rulesFor(key: string): ExportRules | undefined {
    const set = this.synced ? this.mirror.clusterSet : undefined;
    if (!set) return undefined;
    const grants = this.#revocations.applyTo(parseGrants(this.broker.grants.indexed(key)));
    return { ...set, grants, now: Date.now() };
  }

  /** The slices of the cluster's own Service. */
  ownSlices(key: string): EndpointSlice[] {
    return this.local.slices.indexed(key).filter(slice => !importKeyOf(slice));
  }

  problem(): string | undefined {
    return this.#local.problem() ?? this.mirror.problem();
  }

  async stop(): Promise<void> {
    this.#local.stop();
    this.tunnels.stop();
    await this.mirror.stop();
  }
}
