import { isIPv4 } from 'node:net';
import { readyClient, RequestContext, setOf } from '@atoll/backstage-plugin-atoll-node';
import { isPodAddress } from '@atoll/broker';
import { builtinTypes, Service } from '@atoll/kube';

/** Why a Service would be exported without some of what is behind it, or nothing if it would not. */
export async function strayEndpoints(
  service: Service,
  cluster: string,
  context: RequestContext,
): Promise<string | undefined> {
  const { namespace, name } = service.metadata;
  const set = await setOf(context.resources, cluster);
  const ranges = set?.status.ranges?.find(each => each.cluster === cluster);
  if (!ranges?.podCidrs.length) return undefined;
  const { items } = await (
    await readyClient(context, cluster)
  ).list(builtinTypes.endpointSlice, {
    namespace,
    labelSelector: `kubernetes.io/service-name=${name}`,
  });
  const addresses = items
    .filter(slice => slice.addressType !== 'IPv6')
    .flatMap(slice => slice.endpoints ?? [])
    .flatMap(endpoint => endpoint.addresses[0] ?? []);
  const strays = addresses.filter(address => !isIPv4(address) || !isPodAddress(ranges, address));
  // Some of a selector's pods may be on the host's network, and the others serve all the same.
  const isServed = service.spec?.selector && strays.length < addresses.length;
  if (!strays.length || isServed) return undefined;
  return `Service ${namespace}/${name} on ${cluster} leads to ${strays.slice(0, 5).join(', ')}, outside the cluster's pod ranges, and the mesh carries calls only to pods. Run a proxy pod in front of it, and export that`;
}
