import {
  GrantSpec,
  NamedGrant,
  parseRevocation,
  Revocation,
  REVOCATION_LABEL,
  withRevocations,
} from '@atoll/broker';
import { builtinTypes } from '@atoll/kube';
import { ClusterContext } from './Agent';
import { CacheGroup } from './CacheGroup';

const MAX_KEPT = 1_000;

/** The revocations that the hub has brought past the broker. Each is kept after the hub takes it away, since the broker's watch may be behind. */
export class RevocationWatch {
  readonly #known = new Map<string, Revocation>();
  readonly #listeners = new Set<() => void>();

  constructor({ local, namespace }: ClusterContext, caches: CacheGroup) {
    const selection = { namespace, labelSelector: REVOCATION_LABEL };
    caches.watch(local, builtinTypes.configMap, selection).onObject(configMap => {
      const revocation = parseRevocation(configMap);
      if (!revocation) return;
      this.#known.set(revocation.grant, revocation);
      const [oldest = ''] = this.#known.keys();
      if (this.#known.size > MAX_KEPT) this.#known.delete(oldest);
      for (const listener of this.#listeners) listener();
    });
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }

  applyTo(grants: NamedGrant[]): GrantSpec[] {
    return withRevocations(grants, this.#known);
  }
}
