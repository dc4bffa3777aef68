import { GATEWAY_LABEL, normalizeCidr, PUBLIC_ADDRESS_ANNOTATION } from '@atoll/broker';
import {
  addressOfNode,
  builtinTypes,
  isNodeReady,
  KubeNode,
  pausedForMs,
  WatchCache,
} from '@atoll/kube';
import * as z from 'zod';
import { ClusterContext, NodeContext } from './Agent';
import { CacheGroup } from './CacheGroup';

export interface NodeFacts {
  name: string;
  address: string;
  podCidrs: string[];
  isGateway: boolean;
  isCordoned: boolean;
  /** It is up, and of a kind that runs a route agent. */
  isChecked?: boolean;
  /** As a person typed it. */
  publicAddress?: string;
  /** As its cloud reports it. */
  externalAddress?: string;
}

const cidr = z.cidrv4();

const runsDaemonSets = ({ metadata: { labels = {} } }: KubeNode) =>
  labels['kubernetes.io/os'] === 'linux' &&
  labels['eks.amazonaws.com/compute-type'] !== 'fargate' &&
  labels.type !== 'virtual-kubelet';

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
      isChecked: isNodeReady(node) && runsDaemonSets(node),
      publicAddress: metadata.annotations?.[PUBLIC_ADDRESS_ANNOTATION]?.trim(),
      externalAddress: addressOfNode(node, 'ExternalIP'),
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
