import {
  brokerTypes,
  ExportRules,
  isPodAddress,
  judgeExport,
  mergeExports,
  parseRecords,
} from '@atoll/broker';
import { ObservedBroker } from '../broker/observeBroker';

/** Who serves one name and how they differ, as importers see it. */
export function describeExports(
  key: string,
  clusters: string[],
  exports: ExportRules['policy']['exports'],
  broker: ObservedBroker,
) {
  const members = parseRecords(brokerTypes.member, broker.members.items());
  const grants = parseRecords(brokerTypes.grant, broker.grants.indexed(key));
  const rules = { policy: { exports }, members, grants, now: Date.now() };
  const allowed = parseRecords(brokerTypes.service, broker.services.indexed(key)).flatMap(
    offer => judgeExport(offer, rules).allowed ?? [],
  );
  const slices = parseRecords(brokerTypes.endpoints, broker.endpoints.indexed(key));

  function readyEndpointsOf(cluster: string): number {
    const member = members.find(each => each.cluster === cluster);
    const addresses = slices
      .filter(slice => slice.cluster === cluster)
      .flatMap(slice => slice.endpoints)
      .filter(({ ready, address }) => ready && member && isPodAddress(member, address))
      .map(({ address }) => address);
    return new Set(addresses).size;
  }
  return {
    exporters: clusters.map(cluster => ({ cluster, readyEndpoints: readyEndpointsOf(cluster) })),
    conflicts: mergeExports(allowed)?.conflicts ?? [],
  };
}
