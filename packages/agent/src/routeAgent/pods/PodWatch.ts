import { isIPv4 } from 'node:net';
import { builtinTypes, KubeClient, Pod, WatchCache } from '@atoll/kube';
import { BLOCK_TYPES, blocksOf } from './addressBlocks';
import { Whereabouts } from './locatePods';

const WITH_ADDRESS = 'spec.hostNetwork=false,status.phase!=Succeeded,status.phase!=Failed';
const MISSING_KIND_RETRY_MS = 60_000;

function trim({ apiVersion, kind, metadata, spec, status }: Pod): Pod {
  const { namespace, name, resourceVersion, creationTimestamp } = metadata;
  return {
    ...{ apiVersion, kind, metadata: { namespace, name, resourceVersion, creationTimestamp } },
    spec: { nodeName: spec?.nodeName, containers: [] },
    status: { podIP: status?.podIPs?.map(each => each.ip).find(isIPv4) },
  };
}

const age = ({ metadata }: Pod) => metadata.creationTimestamp ?? '';

/** What the cluster publishes of where its pods are. Only gateway nodes need it. */
export class PodWatch {
  readonly #pods: WatchCache<Pod>;
  readonly #blocks: WatchCache[];
  #known?: Pick<Whereabouts, 'blocks' | 'pods'>;

  constructor(client: KubeClient, onChange: () => void, blockTypes = BLOCK_TYPES) {
    const forget = () => {
      this.#known = undefined;
      onChange();
    };
    this.#pods = new WatchCache(client, builtinTypes.pod, { fieldSelector: WITH_ADDRESS, trim });
    // Most changes of a pod leave its address alone.
    const addresses = new Map<string, string>();
    this.#pods.onState(forget).onObject(({ metadata }) => {
      const key = `${metadata.namespace}/${metadata.name}`;
      const pod = this.#pods.get(metadata);
      const address = pod?.status?.podIP && `${pod.status.podIP} ${pod.spec?.nodeName}`;
      if (address === addresses.get(key)) return;
      if (address) addresses.set(key, address);
      else addresses.delete(key);
      forget();
    });
    this.#blocks = blockTypes.map(type =>
      new WatchCache(client, type, { maxRetryMs: MISSING_KIND_RETRY_MS }).onChange(forget),
    );
  }

  get problem(): string | undefined {
    const { failure, synced } = this.#pods;
    if (failure) return `Cannot watch Pod: ${failure.message}`;
    return synced ? undefined : 'Still listing Pod';
  }

  /** `undefined` means unknown. */
  read(): Pick<Whereabouts, 'blocks' | 'pods'> | undefined {
    if (!this.#pods.synced || this.#blocks.some(each => !each.synced && !each.failure))
      return undefined;
    return (this.#known ??= {
      blocks: this.#blocks.flatMap(cache => cache.items()).flatMap(blocksOf),
      pods: this.#pods
        .items()
        .sort((a, b) => (age(a) < age(b) ? -1 : 1))
        .flatMap(({ spec, status }) =>
          status?.podIP && spec?.nodeName ? { address: status.podIP, node: spec.nodeName } : [],
        ),
    });
  }

  stop(): void {
    for (const cache of [this.#pods, ...this.#blocks]) cache.stop();
  }
}
