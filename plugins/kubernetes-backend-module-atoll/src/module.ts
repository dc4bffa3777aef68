import { atollServiceRef } from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { kubernetesClusterSupplierExtensionPoint } from '@backstage/plugin-kubernetes-node';
import { AtollClustersSupplier } from './AtollClustersSupplier';

/** Adds Atoll's clusters to those that the Kubernetes plugin has from its config. */
export const kubernetesModuleAtoll = createBackendModule({
  pluginId: 'kubernetes',
  moduleId: 'atoll',
  register(env) {
    env.registerInit({
      deps: {
        atoll: atollServiceRef,
        auth: coreServices.auth,
        discovery: coreServices.discovery,
        logger: coreServices.logger,
        suppliers: kubernetesClusterSupplierExtensionPoint,
      },
      async init({ suppliers, ...services }) {
        suppliers.addClusterSupplier(
          async ({ getDefault }) =>
            new AtollClustersSupplier({ ...services, others: await getDefault() }),
        );
      },
    });
  },
});
