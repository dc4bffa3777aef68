import {
  brokerTypes,
  ExportRules,
  parseRecords,
  RawRecord,
  RecordType,
  serviceKey,
  serviceKeyOfRecord,
} from '@atoll/broker';
import { builtinTypes, EndpointSlice, multiClusterTypes } from '@atoll/kube';
import { MemberContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { SLICE_LABELS } from './labels';
import { importKeyOf } from './names';

/** An imported slice belongs to its import, and any other to its Service. */
export function keyOfSlice(slice: EndpointSlice): string | undefined {
  const { namespace = '', labels } = slice.metadata;
  const service = labels?.[SLICE_LABELS.service];
  return importKeyOf(slice) ?? (service && serviceKey({ namespace, service }));
}

/** All that discovery reads, from its own cluster and from the broker. */
export class DiscoveryCaches extends CacheGroup {
  readonly local;
  readonly broker;
  readonly #cluster: string;

  constructor({ local, broker, cluster }: MemberContext) {
    super();
    this.#cluster = cluster;
    this.local = {
      namespaces: this.watch(local, builtinTypes.namespace, { metadataOnly: true }),
      services: this.watch(local, builtinTypes.service, { indexBy: importKeyOf }),
      slices: this.watch(local, builtinTypes.endpointSlice, { indexBy: keyOfSlice }),
      exports: this.watch(local, multiClusterTypes.serviceExport),
      imports: this.watch(local, multiClusterTypes.serviceImport, { indexBy: importKeyOf }),
    };
    const records = (type: RecordType<unknown>, indexBy?: (record: RawRecord) => string) =>
      this.watch(broker.client, type, { namespace: broker.namespace, indexBy });
    this.broker = {
      policies: records(brokerTypes.policy),
      members: records(brokerTypes.member),
      grants: records(brokerTypes.grant, serviceKeyOfRecord),
      services: records(brokerTypes.service, serviceKeyOfRecord),
      endpoints: records(brokerTypes.endpoints, serviceKeyOfRecord),
    };
  }

  /** Called when any verdict may have changed. */
  onRules(listener: () => void): void {
    this.onSynced(listener);
    for (const cache of [this.broker.policies, this.broker.members]) {
      cache.onObject(() => this.synced && listener());
    }
  }

  /** `undefined` means unknown: a broker that lacks the policy or this member is being rebuilt. */
  rulesFor(key: string): ExportRules | undefined {
    const set = this.synced ? this.#clusterSet() : undefined;
    const grants = parseRecords(brokerTypes.grant, this.broker.grants.indexed(key));
    return set && { ...set, grants, now: Date.now() };
  }

  override problem(): string | undefined {
    const lacking = `The broker lacks the MeshPolicy or the MeshMember ${this.#cluster}`;
    return super.problem() ?? (this.#clusterSet() ? undefined : lacking);
  }

  #clusterSet() {
    const [policy] = parseRecords(brokerTypes.policy, this.broker.policies.items());
    const members = parseRecords(brokerTypes.member, this.broker.members.items());
    const isMember = members.some(member => member.cluster === this.#cluster);
    return policy && isMember ? { policy, members } : undefined;
  }
}
