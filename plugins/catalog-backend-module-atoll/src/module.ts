import { atollServiceRef } from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { catalogProcessingExtensionPoint } from '@backstage/plugin-catalog-node';
import { AtollEntityProvider } from './AtollEntityProvider';
import { ProjectClustersProcessor } from './ProjectClustersProcessor';

/** Shows Atoll's clusters, sets, projects, namespaces and exported services in the catalog. */
export const catalogModuleAtoll = createBackendModule({
  pluginId: 'catalog',
  moduleId: 'atoll',
  register(env) {
    env.registerInit({
      deps: {
        atoll: atollServiceRef,
        auth: coreServices.auth,
        catalog: catalogProcessingExtensionPoint,
        config: coreServices.rootConfig,
        lifecycle: coreServices.rootLifecycle,
        logger: coreServices.logger,
      },
      async init({ atoll, auth, catalog, config, lifecycle, logger }) {
        const admins = config.getOptionalStringArray('atoll.access.admins') ?? [];
        const provider = new AtollEntityProvider({
          hub: atoll.clientFor(await auth.getOwnServiceCredentials()),
          defaultOwner: admins.find(ref => !ref.startsWith('service:')) ?? 'unknown',
          logger,
        });
        catalog.addEntityProvider(provider);
        catalog.addProcessor(new ProjectClustersProcessor());
        lifecycle.addStartupHook(() => provider.start());
        lifecycle.addBeforeShutdownHook(() => provider.stop());
      },
    });
  },
});
