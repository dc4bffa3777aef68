import { ClusterTask, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import {
  brokerTypes,
  ExportRules,
  isPodAddress,
  judgeExport,
  mergeExports,
  parseRecords,
} from '@atoll/broker';
import { byService } from '../../broker/readBrokerTask';

interface ExportsOrder {
  /** The broker's. */
  namespace: string;
  key: string;
  clusters: string[];
  exports: ExportRules['policy']['exports'];
}

async function describeExports(
  { namespace, key, clusters, exports }: ExportsOrder,
  context: TaskContext,
) {
  const [memberRecords, grantRecords, services, endpoints] = await Promise.all([
    context.watch(brokerTypes.member, { namespace }),
    context.watch(brokerTypes.grant, byService(namespace)),
    context.watch(brokerTypes.service, byService(namespace)),
    context.watch(brokerTypes.endpoints, byService(namespace)),
  ]);
  const members = parseRecords(brokerTypes.member, memberRecords.items());
  const grants = parseRecords(brokerTypes.grant, grantRecords.indexed(key));
  const rules = { policy: { exports }, members, grants, now: Date.now() };
  const allowed = parseRecords(brokerTypes.service, services.indexed(key)).flatMap(
    offer => judgeExport(offer, rules).allowed ?? [],
  );
  const slices = parseRecords(brokerTypes.endpoints, endpoints.indexed(key));

  function readyEndpointsOf(cluster: string): number {
    const member = members.find(each => each.cluster === cluster);
    const addresses = slices
      .filter(slice => slice.cluster === cluster)
      .flatMap(slice => slice.endpoints)
      .filter(({ ready, address }) => ready && member && isPodAddress(member, address))
      .map(({ address }) => address);
    return new Set(addresses).size;
  }
  const { conflicts = [], prefer = [] } = mergeExports(allowed) ?? {};
  return {
    exporters: clusters.map(cluster => ({ cluster, readyEndpoints: readyEndpointsOf(cluster) })),
    prefer,
    conflicts,
  };
}

/** Who serves one name and how they differ, as importers see it. */
export const describeExportsTask: ClusterTask<
  ExportsOrder,
  Awaited<ReturnType<typeof describeExports>>
> = {
  name: 'describe-exports',
  run: async (order, context) => ({ output: await describeExports(order, context) }),
};
