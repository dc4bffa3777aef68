import '@backstage/ui/css/styles.css';
import { createApp } from '@backstage/frontend-defaults';
import { ApiBlueprint, createFrontendModule, PageBlueprint } from '@backstage/frontend-plugin-api';
import { CatalogApi, catalogApiRef, entityRouteRef } from '@backstage/plugin-catalog-react';
import { createRoot } from 'react-dom/client';
import atollPlugin, { atollApiRef } from '../src';
import { sampleHub } from './sampleHub';

const emptyCatalog = {
  getEntities: async () => ({ items: [] }),
  getEntityFacets: async () => ({ facets: {} }),
} as Partial<CatalogApi> as CatalogApi;

const samples = createFrontendModule({
  pluginId: 'atoll',
  extensions: [
    ApiBlueprint.make({
      params: define => define({ api: atollApiRef, deps: {}, factory: () => sampleHub }),
    }),
    ApiBlueprint.make({
      name: 'catalog',
      params: define => define({ api: catalogApiRef, deps: {}, factory: () => emptyCatalog }),
    }),
    // Pages ask for this route before they know that the catalog is empty.
    PageBlueprint.make({
      name: 'entity',
      params: {
        path: '/catalog/:namespace/:kind/:name',
        routeRef: entityRouteRef,
        loader: async () => <p>The sample data has no catalog.</p>,
      },
    }),
  ],
});

const root = document.getElementById('root');
if (root) createRoot(root).render(createApp({ features: [atollPlugin, samples] }).createRoot());
