import {
  atollChartsExtensionPoint,
  atollClusterProvidersExtensionPoint,
  atollKindsExtensionPoint,
  atollProvisionerExtensionPoint,
} from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { clusterApiProvider } from './clusterApi/clusterApiProvider';
import { readExtensions } from './extensions/readExtensions';
import { deleteTenantTask } from './kamaji/deleteTenantTask';
import { kamajiProvider } from './kamaji/kamajiProvider';
import { addWorkloadRules } from './workloads/addWorkloadRules';
import { labelGatewaysTask } from './workloads/labelGateways';
import { Providers } from './workloads/Providers';
import { provisioner } from './workloads/provisioner';

/** Workload clusters through their providers, and the extensions that config names. */
export const atollModuleLifecycle = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'lifecycle',
  register(env) {
    const providers = new Providers();
    env.registerExtensionPoint(atollClusterProvidersExtensionPoint, providers);

    env.registerInit({
      deps: {
        charts: atollChartsExtensionPoint,
        clusters: atollProvisionerExtensionPoint,
        config: coreServices.rootConfig,
        kinds: atollKindsExtensionPoint,
      },
      async init({ charts, clusters, config, kinds }) {
        const isEnabled =
          config.getOptionalBoolean('atoll.lifecycle.hostedControlPlanes.enabled') ?? false;
        providers.addProvider(clusterApiProvider);
        providers.addProvider(kamajiProvider({ isEnabled }));
        clusters.setProvisioner(provisioner(providers));
        addWorkloadRules(kinds, providers);
        kinds.addTask(labelGatewaysTask);
        kinds.addTask(deleteTenantTask);
        for (const extension of readExtensions(config.getOptional('atoll.extensions')))
          charts.addExtension(extension);
      },
    });
  },
});
