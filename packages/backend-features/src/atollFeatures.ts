import hub from '@atoll/backstage-plugin-atoll-backend';
import governance from '@atoll/backstage-plugin-atoll-backend-module-governance';
import lifecycle from '@atoll/backstage-plugin-atoll-backend-module-lifecycle';
import mesh from '@atoll/backstage-plugin-atoll-backend-module-mesh';
import catalog from '@atoll/backstage-plugin-catalog-backend-module-atoll';
import { createBackendFeatureLoader } from '@backstage/backend-plugin-api';

function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

/** A module takes its plugin's library from the portal, and so is left out where that has none. */
export const atollFeatures = createBackendFeatureLoader({
  *loader() {
    yield* [hub, governance, lifecycle, mesh, catalog];
    if (isInstalled('@backstage/plugin-kubernetes-node'))
      yield import('@atoll/backstage-plugin-kubernetes-backend-module-atoll');
    if (isInstalled('@backstage/plugin-scaffolder-node'))
      yield import('@atoll/backstage-plugin-scaffolder-backend-module-atoll');
  },
});
