import { EndpointsSpec, ServiceSpec } from '@atoll/broker';
import { EndpointSlice } from '@atoll/kube';

/** Only the cluster's own endpoints have a node: other clusters' node names mean nothing here. */
export interface Endpoints extends EndpointsSpec {
  endpoints: (EndpointsSpec['endpoints'][number] & { nodeName?: string })[];
}

/** What a Service's own slices hold for its exported ports, by the name of each slice. */
export function endpointsOf(exported: ServiceSpec, slices: EndpointSlice[]) {
  const { cluster, namespace, service } = exported;
  const convert = (slice: EndpointSlice): Endpoints => ({
    cluster,
    namespace,
    service,
    ports: exported.ports.flatMap(({ name, protocol }) => {
      const port = slice.ports?.find(each => (each.name || undefined) === name)?.port;
      return port ? [{ name, protocol, port }] : [];
    }),
    endpoints: (slice.endpoints ?? []).flatMap(
      ({ addresses: [address], hostname, nodeName, conditions }) =>
        address
          ? [
              {
                address,
                hostname,
                nodeName,
                ready: conditions?.ready ?? true,
                draining: (conditions?.terminating && conditions.serving !== false) || undefined,
              },
            ]
          : [],
    ),
  });
  return new Map(
    slices
      .filter(slice => slice.addressType === 'IPv4' && slice.endpoints?.length)
      .map(slice => [slice.metadata.name, convert(slice)]),
  );
}
