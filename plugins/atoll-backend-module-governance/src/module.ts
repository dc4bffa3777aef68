import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { atollKindsExtensionPoint } from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { clusterDependents } from './clusterDependents';
import { addExportRequestKind } from './exportRequests/addExportRequestKind';
import { addProjectNamespaceKind } from './namespaces/addProjectNamespaceKind';
import { addProjectKind } from './projects/addProjectKind';
import { readGovernanceConfig } from './readGovernanceConfig';
import { addMemberRemovalKind } from './roles/addMemberRemovalKind';

/** Projects, their namespaces with quotas and roles, and export requests. */
export const atollModuleGovernance = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'governance',
  register(env) {
    env.registerInit({
      deps: {
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        kinds: atollKindsExtensionPoint,
      },
      async init({ catalog, config, kinds }) {
        const settings = readGovernanceConfig(config);
        addProjectKind(kinds, settings);
        addProjectNamespaceKind(kinds, settings);
        addMemberRemovalKind(kinds, settings);
        addExportRequestKind(kinds, settings, catalog);
        kinds.addDependents(clusterKind, clusterDependents);
      },
    });
  },
});
