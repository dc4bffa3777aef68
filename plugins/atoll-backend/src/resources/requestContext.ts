import { RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { CatalogService } from '@backstage/plugin-catalog-node';
import { Access } from '../access/Access';
import { SecretStore } from '../credentials/SecretStore';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';
import { hideTexts } from '../values/hideTexts';

export interface ResourceParts {
  store: Store;
  registry: KindRegistry;
  secrets: SecretStore;
  connections: Pick<RequestContext, 'client'>;
  catalog: CatalogService;
}

export function requestContext(
  { store, connections, catalog, secrets }: ResourceParts,
  { caller, credentials }: Access,
): RequestContext {
  return {
    caller,
    credentials,
    resources: store,
    client: cluster => connections.client(cluster),
    hideSecrets: (values, previous) => hideTexts(secrets, values, previous),
    async checkRefs(refs) {
      const entityRefs = refs.flatMap(ref => (ref && !ref.startsWith('service') ? ref : []));
      if (!entityRefs.length) return [];
      // These are only hints, so a write does not depend on the catalog.
      const found = await catalog
        .getEntitiesByRefs({ entityRefs, fields: ['kind'] }, { credentials })
        .catch(() => undefined);
      return entityRefs
        .filter((_, index) => found && !found.items[index])
        .map(ref => `The catalog has no ${ref}. Is it spelt right?`);
    },
  };
}
