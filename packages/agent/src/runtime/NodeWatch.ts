import { GATEWAY_LABEL, normalizeCidr, PUBLIC_ADDRESS_ANNOTATION } from '@atoll/broker';
import { addressOfNode, builtinTypes, KubeNode, pausedForMs, WatchCache } from '@atoll/kube';
import { z } from 'zod';
import { ClusterContext, NodeContext } from './Agent';
import { CacheGroup } from './CacheGroup';

export interface NodeFacts {
  name: string;
  address: string;
  podCidrs: string[];
  isGateway: boolean;
  isCordoned: boolean;
  /** As a person typed it. */
  publicAddress?: string;
}

const cidr = z.cidrv4();

function factsOfNode(node: KubeNode): NodeFacts[] {
  const { metadata, spec } = node;
  const address = addressOfNode(node);
  if (!address) return [];
  return [
    {
      name: metadata.name,
      address,
      podCidrs: (spec?.podCIDRs ?? [])
        .filter(each => cidr.safeParse(each).success)
        .map(normalizeCidr),
      isGateway: metadata.labels?.[GATEWAY_LABEL] === 'true',
      isCordoned: Boolean(spec?.unschedulable),
      publicAddress: metadata.annotations?.[PUBLIC_ADDRESS_ANNOTATION]?.trim(),
    },
  ];
}

/** The cluster's nodes, without the status that changes all the time. */
export class NodeWatch {
  readonly #cache: WatchCache<KubeNode>;

  constructor(
    private readonly context: ClusterContext & NodeContext,
    caches: CacheGroup,
    onChange: () => void,
  ) {
    this.#cache = caches.watch(context.local, builtinTypes.node).onChange(onChange);
  }

  /** `undefined` means unknown. */
  facts(): NodeFacts[] | undefined {
    if (!this.#cache.synced) return undefined;
    return this.#cache
      .items()
      .flatMap(factsOfNode)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Whether a person has asked that this node be left alone. */
  get isPaused(): boolean {
    const own = this.#cache.get({ name: this.context.node });
    return own !== undefined && pausedForMs(own) > 0;
  }
}
