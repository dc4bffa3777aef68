import { Provision, refuse } from '@atoll/backstage-plugin-atoll-common';
import {
  AtollClusterProvidersExtensionPoint,
  ClusterProvider,
} from '@atoll/backstage-plugin-atoll-node';

export const CLUSTER_API = 'cluster-api';
export const KAMAJI = 'kamaji';

export const providerNameOf = ({ provider, controlPlane }: Provision = {}) =>
  provider ?? (controlPlane?.type === 'hosted' ? KAMAJI : CLUSTER_API);

export class Providers implements AtollClusterProvidersExtensionPoint {
  readonly #providers = new Map<string, ClusterProvider>();

  addProvider(provider: ClusterProvider): void {
    if (this.#providers.has(provider.name))
      throw new Error(`The provider ${provider.name} is added twice`);
    this.#providers.set(provider.name, provider);
  }

  all(): ClusterProvider[] {
    return [...this.#providers.values()];
  }

  of(provision: Provision | undefined): ClusterProvider {
    const name = providerNameOf(provision);
    const known = [...this.#providers.keys()].toSorted().join(', ');
    return (
      this.#providers.get(name) ??
      refuse('spec.provision.provider', `this hub has no provider "${name}". It has: ${known}`)
    );
  }
}
