import {
  backs,
  EndpointsSpec,
  ExportRules,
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

export interface Target {
  address: string;
  protocol: string;
  port: number;
}

export interface Openings {
  /** This cluster's endpoints, with the ranges of the pods that may call them. */
  served: { callers: string[]; targets: Target[] }[];
  /** Other clusters' endpoints that this one may call, and whose replies must get back in. */
  called: Target[];
}

/**
 * What `network: exports-only` lets through this cluster's gateway. The records may be behind, so an
 * own endpoint counts only while `addressesOf` its Service has it, or does not know.
 */
export function planOpenings(
  cluster: string,
  records: ExportRecords,
  now: number,
  addressesOf?: (key: string) => Set<string> | undefined,
): Openings {
  const grants = Map.groupBy(records.grants, serviceKey);
  const slices = Map.groupBy(records.endpoints, each => `${each.cluster} ${serviceKey(each)}`);
  const isPinned = records.policy.exports === 'approval';

  function targetsOf(offer: ServiceSpec, consumer: string): Target[] {
    const rules = { ...records, grants: grants.get(serviceKey(offer)) ?? [], now };
    const ports = judgeExport(offer, rules, consumer).allowed?.ports ?? [];
    const owner = records.members.find(member => member.cluster === offer.cluster);
    if (!owner || !ports.length) return [];
    const live = offer.cluster === cluster ? addressesOf?.(serviceKey(offer)) : undefined;
    return (slices.get(`${offer.cluster} ${serviceKey(offer)}`) ?? []).flatMap(slice =>
      slice.ports
        .filter(each => ports.some(port => backs(each, port, isPinned)))
        .flatMap(({ protocol, port }) =>
          slice.endpoints
            .filter(({ address }) => isPodAddress(owner, address) && (live?.has(address) ?? true))
            .map(({ address }) => ({
              address: offer.cluster === cluster ? address : routedAddress(owner, address),
              protocol,
              port,
            })),
        ),
    );
  }

  // Endpoints with the same consumers share a rule, so rules do not grow with services.
  const served = new Map<string, Openings['served'][number]>();
  for (const offer of records.services.filter(each => each.cluster === cluster)) {
    const consumersOf = new Map<string, { target: Target; callers: string[] }>();
    for (const member of records.members.filter(each => each.cluster !== cluster)) {
      for (const target of targetsOf(offer, member.cluster)) {
        const key = JSON.stringify(target);
        const entry = consumersOf.get(key) ?? { target, callers: [] };
        entry.callers.push(...member.podCidrs.map(cidr => routedCidr(member, cidr)));
        consumersOf.set(key, entry);
      }
    }
    for (const { target, callers } of consumersOf.values()) {
      const entry = served.get(callers.join()) ?? { callers: [...new Set(callers)], targets: [] };
      entry.targets.push(target);
      served.set(callers.join(), entry);
    }
  }
  return {
    served: [...served.values()],
    called: records.services
      .filter(each => each.cluster !== cluster)
      .flatMap(each => targetsOf(each, cluster)),
  };
}
