import {
  backs,
  CallRules,
  EndpointsSpec,
  ExportRules,
  GrantSpec,
  isPodAddress,
  judgeExport,
  routedAddress,
  routedCidr,
  serviceKey,
  ServiceSpec,
} from '@atoll/broker';

export interface ExportRecords extends Omit<ExportRules, 'now'> {
  services: ServiceSpec[];
  endpoints: EndpointsSpec[];
}

interface Circumstances {
  now: number;
  /** The members with a gateway that checks nothing. That node's own processes could vouch for themselves. */
  tooOld: string[];
  /** The records may be behind, so an own endpoint counts only while this has it, or does not know. */
  addressesOf?: (key: string) => Set<string> | undefined;
}

// The image has no /etc/protocols.
const PROTOCOLS = { TCP: 6, UDP: 17, SCTP: 132 };

/** What `network: exports-only` lets into this cluster and out of it. */
export function planOpenings(
  cluster: string,
  records: ExportRecords,
  { now, tooOld, addressesOf }: Circumstances,
): CallRules {
  const grants = Map.groupBy(records.grants, serviceKey);
  const slices = Map.groupBy(records.endpoints, each => `${each.cluster} ${serviceKey(each)}`);
  const isPinned = records.policy.exports === 'approval';

  function targetsOf(offer: ServiceSpec, consumer: string, under: GrantSpec[]): string[] {
    const rules = { ...records, grants: under, now };
    const ports = judgeExport(offer, rules, consumer).allowed?.ports ?? [];
    const owner = records.members.find(member => member.cluster === offer.cluster);
    if (!owner || !ports.length) return [];
    const isOwn = offer.cluster === cluster;
    const live = isOwn ? addressesOf?.(serviceKey(offer)) : undefined;
    return (slices.get(`${offer.cluster} ${serviceKey(offer)}`) ?? []).flatMap(slice =>
      slice.ports
        .filter(each => ports.some(port => backs(each, port, isPinned)))
        .flatMap(({ protocol, port }) =>
          slice.endpoints
            .filter(({ address }) => isPodAddress(owner, address) && (live?.has(address) ?? true))
            .map(({ address }) => (isOwn ? address : routedAddress(owner, address)))
            .map(address => `${address} . ${PROTOCOLS[protocol]} . ${port}`),
        ),
    );
  }

  function served(offer: ServiceSpec): CallRules['served'] {
    const service = serviceKey(offer);
    const all = grants.get(service) ?? [];
    const forEveryone = all.filter(grant => !grant.only);
    const consumers = records.members
      .filter(member => member.cluster !== cluster)
      .map(member => {
        const callers = member.podCidrs.map(cidr => routedCidr(member, cidr));
        const open = targetsOf(offer, member.cluster, forEveryone);
        const hasMore = all.length > forEveryone.length && !tooOld.includes(member.cluster);
        const any = hasMore ? targetsOf(offer, member.cluster, all) : [];
        return { callers, open, limited: [...new Set(any).difference(new Set(open))] };
      });
    return (['open', 'limited'] as const).flatMap(reach =>
      alike(consumers.map(each => ({ ...each, targets: each[reach] }))).map(
        ({ targets, each }) => ({
          service,
          targets,
          callers: each.flatMap(consumer => consumer.callers),
          ...(reach === 'limited' && { isLimited: true }),
        }),
      ),
    );
  }

  function called(offer: ServiceSpec): CallRules['called'] {
    const service = serviceKey(offer);
    if (!isPinned) return [{ service, targets: targetsOf(offer, cluster, []), admits: [{}] }];
    const granted = (grants.get(service) ?? []).map(grant => ({
      grant,
      targets: targetsOf(offer, cluster, [grant]),
    }));
    return alike(granted).map(({ targets, each }) => ({
      service,
      targets,
      admits: each.flatMap(({ grant: { only, expiresAt } }) =>
        (only?.projects ?? [undefined]).map(project => ({ project, expiresAt })),
      ),
    }));
  }

  return {
    served: records.services.filter(each => each.cluster === cluster).flatMap(served),
    called: records.services.filter(each => each.cluster !== cluster).flatMap(called),
  };
}

/** Gathers those that have the same targets, and leaves out those with none. */
function alike<T extends { targets: string[] }>(all: T[]) {
  const groups = Map.groupBy(all, each => each.targets.join());
  groups.delete('');
  return [...groups].map(([targets, each]) => ({ targets: targets.split(','), each }));
}
