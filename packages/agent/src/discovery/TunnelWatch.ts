import { LOCAL_STATE, LocalState, parseLocalState } from '@atoll/broker';
import { builtinTypes } from '@atoll/kube';
import { Prober } from '../probes/Prober';
import { ClusterContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';

/** Which members cannot be reached. The gateways say so, unless they are all down themselves. */
export class TunnelWatch {
  readonly #prober = new Prober(() => this.#update());
  readonly #listeners = new Set<() => void>();
  #state?: LocalState;
  #isCutOff = false;
  #reported = '';

  constructor({ local, namespace }: ClusterContext, caches: CacheGroup) {
    const fieldSelector = `metadata.name=${LOCAL_STATE}`;
    const cache = caches.watch(local, builtinTypes.configMap, { namespace, fieldSelector });
    cache.onObject(() => {
      this.#state = parseLocalState(cache.items()[0]);
      this.#prober.setTargets(
        (this.#state?.gateways ?? []).map(each => ({ ...each, key: each.node })),
      );
      this.#update();
    });
  }

  isDown(cluster: string): boolean {
    return this.#isCutOff || Boolean(this.#state?.unreachable.includes(cluster));
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }

  stop(): void {
    this.#prober.stop();
  }

  #update(): void {
    const gateways = (this.#state?.gateways ?? []).map(each => this.#prober.of(each.node));
    // Gateways that have never answered this pod may only be behind a firewall.
    this.#isCutOff = gateways.some(each => each.claim) && !gateways.some(each => each.isReachable);
    const state = JSON.stringify([this.#isCutOff, this.#state?.unreachable ?? []]);
    if (state === this.#reported) return;
    this.#reported = state;
    for (const listener of this.#listeners) listener();
  }
}
