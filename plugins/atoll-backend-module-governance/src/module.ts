import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { atollKindsExtensionPoint } from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { addBudgetRequestKind } from './budgets/addBudgetRequestKind';
import { clusterDependents } from './clusterDependents';
import { addProjectNamespaceKind } from './namespaces/addProjectNamespaceKind';
import { addProjectKind } from './projects/addProjectKind';
import { readGovernanceConfig } from './readGovernanceConfig';
import { addMemberRemovalKind } from './roles/addMemberRemovalKind';

/** Projects, and their namespaces with quotas and roles. */
export const atollModuleGovernance = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'governance',
  register(env) {
    env.registerInit({
      deps: {
        config: coreServices.rootConfig,
        kinds: atollKindsExtensionPoint,
      },
      async init({ config, kinds }) {
        const settings = readGovernanceConfig(config);
        addProjectKind(kinds, settings);
        addBudgetRequestKind(kinds);
        addProjectNamespaceKind(kinds, settings);
        addMemberRemovalKind(kinds, settings);

        kinds.addDependents(clusterKind, clusterDependents);
      },
    });
  },
});
