import { serviceKey } from '@atoll/broker';
import { builtinTypes, EndpointSlice, KubeClient, WatchCache } from '@atoll/kube';
import { DISCOVERY_MANAGER, SLICE_LABELS } from '../../discovery/labels';

const keyOf = ({ metadata: { namespace = '', labels } }: EndpointSlice) =>
  serviceKey({ namespace, service: labels?.[SLICE_LABELS.service] ?? '' });

function trim({
  apiVersion,
  kind,
  metadata,
  addressType,
  endpoints,
}: EndpointSlice): EndpointSlice {
  const { namespace, name, resourceVersion, labels = {} } = metadata;
  return {
    ...{ apiVersion, kind, addressType },
    metadata: {
      namespace,
      name,
      resourceVersion,
      labels: { [SLICE_LABELS.service]: labels[SLICE_LABELS.service] ?? '' },
    },
    endpoints: (endpoints ?? []).map(({ addresses }) => ({ addresses })),
  };
}

/** The addresses behind the cluster's own Services. It needs no broker. */
export class BackendWatch {
  readonly #slices: WatchCache<EndpointSlice>;

  /** @param onChange Gets the key of the Service, or nothing if any may have changed. */
  constructor(client: KubeClient, onChange: (key?: string) => void) {
    const labelSelector = `${SLICE_LABELS.service},${SLICE_LABELS.managedBy}!=${DISCOVERY_MANAGER}`;
    this.#slices = new WatchCache(client, builtinTypes.endpointSlice, {
      labelSelector,
      trim,
      indexBy: keyOf,
    })
      .onObject(slice => onChange(keyOf(slice)))
      .onState(onChange);
  }

  /** `undefined` means unknown. */
  readonly addressesOf = (key: string): Set<string> | undefined => {
    if (!this.#slices.synced) return undefined;
    const endpoints = this.#slices.indexed(key).flatMap(slice => slice.endpoints ?? []);
    return new Set(endpoints.flatMap(each => each.addresses));
  };

  stop(): void {
    this.#slices.stop();
  }
}
