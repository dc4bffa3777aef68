import { ApiBlueprint, createFrontendPlugin, PageBlueprint } from '@backstage/frontend-plugin-api';
import { EntityCardBlueprint, EntityContentBlueprint } from '@backstage/plugin-catalog-react/alpha';
import { createFormField, FormFieldBlueprint } from '@backstage/plugin-scaffolder-react/alpha';
import { RiBubbleChartLine } from '@remixicon/react';
import { atollApiFactory } from './api/atollApiFactory';
import { isAtollEntity, usesAtollServices } from './entity/entityFilters';
import { FORM_FIELDS } from './fields/formFields';
import { rootRouteRef } from './routes';

export const atollPlugin = createFrontendPlugin({
  pluginId: 'atoll',
  title: 'Atoll',
  icon: <RiBubbleChartLine />,
  routes: { root: rootRouteRef },
  extensions: [
    ApiBlueprint.make({ params: define => define(atollApiFactory) }),
    PageBlueprint.make({
      params: {
        path: '/atoll',
        routeRef: rootRouteRef,
        noHeader: true,
        loader: () => import('./AtollTabs').then(m => <m.AtollTabs />),
      },
    }),
    ...FORM_FIELDS.map(({ id, ...field }) =>
      FormFieldBlueprint.make({ name: id, params: { field: async () => createFormField(field) } }),
    ),
    EntityCardBlueprint.make({
      name: 'status',
      params: {
        filter: isAtollEntity,
        loader: () => import('./entity/StatusCard').then(m => <m.StatusCard />),
      },
    }),
    EntityCardBlueprint.make({
      name: 'services',
      params: {
        filter: usesAtollServices,
        loader: () => import('./entity/serviceUse').then(m => <m.ServicesCard />),
      },
    }),
    EntityContentBlueprint.make({
      name: 'resource',
      params: {
        path: 'atoll',
        title: 'Atoll',
        filter: isAtollEntity,
        loader: () => import('./entity/ResourceTab').then(m => <m.ResourceTab />),
      },
    }),
    EntityContentBlueprint.make({
      name: 'services',
      params: {
        path: 'exported-services',
        title: 'Services',
        filter: usesAtollServices,
        loader: () => import('./entity/serviceUse').then(m => <m.ServicesTab />),
      },
    }),
  ],
});
