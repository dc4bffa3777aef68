import { clusterKind, clusterUpgradeKind } from '@atoll/backstage-plugin-atoll-common';
import {
  atollClusterProvidersExtensionPoint,
  atollKindsExtensionPoint,
  atollProvisionerExtensionPoint,
  registerKind,
} from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { adoptableView } from './clusterApi/adoption';
import { clusterApiProvider } from './clusterApi/clusterApiProvider';
import { stuckMachinesTask } from './clusterApi/stuckMachinesTask';
import { takeOverPoolsTask } from './clusterApi/takeOverPoolsTask';
import { deleteTenantTask } from './kamaji/deleteTenantTask';
import { kamajiProvider } from './kamaji/kamajiProvider';
import { labelGatewaysTask } from './nodes/labelGateways';
import { labelPoolsTask } from './nodes/labelPools';
import { precheckUpgrade } from './upgrades/precheckUpgrade';
import { reconcileUpgrade } from './upgrades/reconcileUpgrade';
import { addWorkloadRules } from './workloads/addWorkloadRules';
import { Providers } from './workloads/Providers';
import { provisioner } from './workloads/provisioner';

/** Workload clusters through their providers. */
export const atollModuleLifecycle = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'lifecycle',
  register(env) {
    const providers = new Providers();
    env.registerExtensionPoint(atollClusterProvidersExtensionPoint, providers);

    env.registerInit({
      deps: {
        clusters: atollProvisionerExtensionPoint,
        config: coreServices.rootConfig,
        kinds: atollKindsExtensionPoint,
      },
      async init({ clusters, config, kinds }) {
        const isEnabled =
          config.getOptionalBoolean('atoll.lifecycle.hostedControlPlanes.enabled') ?? false;
        providers.addProvider(clusterApiProvider);
        providers.addProvider(kamajiProvider({ isEnabled }));
        clusters.setProvisioner(provisioner(providers));
        addWorkloadRules(kinds, providers);
        kinds.addView(clusterKind, 'adoptable', adoptableView);
        kinds.addKind(
          registerKind(clusterUpgradeKind, {
            precheck: precheckUpgrade,
            reconcile: reconcileUpgrade,
          }),
        );
        for (const task of [
          labelGatewaysTask,
          labelPoolsTask,
          stuckMachinesTask,
          takeOverPoolsTask,
          deleteTenantTask,
        ])
          kinds.addTask<unknown, unknown>(task);
      },
    });
  },
});
