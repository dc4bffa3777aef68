import hub from '@atoll/backstage-plugin-atoll-backend';
import governance from '@atoll/backstage-plugin-atoll-backend-module-governance';
import lifecycle from '@atoll/backstage-plugin-atoll-backend-module-lifecycle';
import mesh from '@atoll/backstage-plugin-atoll-backend-module-mesh';
import catalog from '@atoll/backstage-plugin-catalog-backend-module-atoll';
import kubernetes from '@atoll/backstage-plugin-kubernetes-backend-module-atoll';
import scaffolder from '@atoll/backstage-plugin-scaffolder-backend-module-atoll';
import { createBackendFeatureLoader } from '@backstage/backend-plugin-api';

/** Backstage skips the module of a plugin that the portal does not have. */
export const atollFeatures = createBackendFeatureLoader({
  loader: () => [hub, governance, lifecycle, mesh, catalog, kubernetes, scaffolder],
});
