import {
  createComponentExtension,
  createPlugin,
  createRoutableExtension,
} from '@backstage/core-plugin-api';
import { createScaffolderFieldExtension } from '@backstage/plugin-scaffolder-react';
import { atollApiFactory } from '../api/atollApiFactory';
import { FORM_FIELDS } from '../fields/formFields';
import { rootRouteRef } from '../routes';

export const atollPlugin = createPlugin({
  id: 'atoll',
  apis: [atollApiFactory],
  routes: { root: rootRouteRef },
});

export const AtollPage = atollPlugin.provide(
  createRoutableExtension({
    name: 'AtollPage',
    mountPoint: rootRouteRef,
    component: () => import('../AtollTabs').then(m => m.AtollTabs),
  }),
);

const component = (name: string, lazy: () => Promise<() => JSX.Element | null>) =>
  atollPlugin.provide(createComponentExtension({ name, component: { lazy } }));

export const EntityAtollCard = component('EntityAtollCard', () =>
  import('../entity/StatusCard').then(m => m.StatusCard),
);
export const EntityAtollContent = component('EntityAtollContent', () =>
  import('../entity/ResourceTab').then(m => m.ResourceTab),
);
export const EntityAtollServicesCard = component('EntityAtollServicesCard', () =>
  import('../entity/serviceUse').then(m => m.ServicesCard),
);
export const EntityAtollServicesContent = component('EntityAtollServicesContent', () =>
  import('../entity/serviceUse').then(m => m.ServicesTab),
);

/** Each goes inside the app's `ScaffolderFieldExtensions`. */
export const atollFieldExtensions = FORM_FIELDS.map(field =>
  atollPlugin.provide(createScaffolderFieldExtension(field)),
);
