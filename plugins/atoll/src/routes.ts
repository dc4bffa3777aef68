import { createRouteRef } from '@backstage/core-plugin-api';

/** In this form, both frontend systems take it. */
export const rootRouteRef = createRouteRef({ id: 'atoll' });
