import { AtollClient, KIND_ANNOTATION } from '@atoll/backstage-plugin-atoll-common';
import {
  ApiBlueprint,
  createFrontendPlugin,
  createRouteRef,
  discoveryApiRef,
  fetchApiRef,
  PageBlueprint,
  SubPageBlueprint,
} from '@backstage/frontend-plugin-api';
import { EntityCardBlueprint } from '@backstage/plugin-catalog-react/alpha';
import { RiShareCircleLine } from '@remixicon/react';
import { ComponentType } from 'react';
import { atollApiRef } from './api/atollApiRef';
import { formFields } from './fields/formFields';

const rootRouteRef = createRouteRef();

async function live(loading: Promise<ComponentType>) {
  const [Content, { LiveData }] = await Promise.all([loading, import('./api/LiveData')]);
  return (
    <LiveData>
      <Content />
    </LiveData>
  );
}

const tab = (name: string, title: string, load: () => Promise<ComponentType>) =>
  SubPageBlueprint.make({ name, params: { path: name, title, loader: () => live(load()) } });

export const atollPlugin = createFrontendPlugin({
  pluginId: 'atoll',
  title: 'Atoll',
  icon: <RiShareCircleLine />,
  routes: { root: rootRouteRef },
  extensions: [
    ApiBlueprint.make({
      params: define =>
        define({
          api: atollApiRef,
          deps: { discovery: discoveryApiRef, fetchApi: fetchApiRef },
          factory: ({ discovery, fetchApi }) =>
            new AtollClient({
              baseUrl: () => discovery.getBaseUrl('atoll'),
              fetch: (url, init) => fetchApi.fetch(url, init),
            }),
        }),
    }),
    PageBlueprint.make({ params: { path: '/atoll', routeRef: rootRouteRef } }),
    tab('clusters', 'Clusters', () => import('./clusters/ClustersPage').then(m => m.ClustersPage)),
    tab('projects', 'Projects', () => import('./projects/ProjectsPage').then(m => m.ProjectsPage)),
    tab('services', 'Services', () => import('./services/ServicesPage').then(m => m.ServicesPage)),
    tab('requests', 'Requests', () => import('./requests/RequestsPage').then(m => m.RequestsPage)),
    ...formFields,
    EntityCardBlueprint.make({
      name: 'status',
      params: {
        filter: entity => Boolean(entity.metadata.annotations?.[KIND_ANNOTATION]),
        loader: () => live(import('./entity/StatusCard').then(m => m.StatusCard)),
      },
    }),
  ],
});
