import { atollServiceRef } from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { DEFAULT_NAMESPACE, makeValidator } from '@backstage/catalog-model';
import { catalogProcessingExtensionPoint, catalogServiceRef } from '@backstage/plugin-catalog-node';
import { AtollEntityProvider } from './AtollEntityProvider';
import { ProjectRelationsProcessor } from './ProjectRelationsProcessor';
import { ServiceUseProcessor } from './ServiceUseProcessor';
import { TiedEntityProcessor } from './TiedEntityProcessor';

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
        catalogApi: catalogServiceRef,
        config: coreServices.rootConfig,
        lifecycle: coreServices.rootLifecycle,
        logger: coreServices.logger,
      },
      async init({ atoll, auth, catalog, catalogApi, config, lifecycle, logger }) {
        const admins = config.getOptionalStringArray('atoll.access.admins') ?? [];
        const namespace = config.getOptionalString('atoll.catalog.namespace') ?? DEFAULT_NAMESPACE;
        if (!makeValidator().isValidNamespace(namespace))
          throw new Error(
            `atoll.catalog.namespace: "${namespace}" must be lower-case letters, digits and "-"`,
          );
        const credentials = await auth.getOwnServiceCredentials();
        const provider = new AtollEntityProvider({
          hub: atoll.clientFor(credentials),
          refresh: ref => catalogApi.refreshEntity(ref, { credentials }),
          defaultOwner: admins.find(ref => !ref.startsWith('service:')) ?? 'unknown',
          namespace,
          logger,
        });
        catalog.addEntityProvider(provider);
        catalog.addProcessor(
          new TiedEntityProcessor(ref => provider.standInFor(ref)),
          new ProjectRelationsProcessor(),
          new ServiceUseProcessor((name, asker) => provider.servicesNamed(name, asker)),
        );
        lifecycle.addStartupHook(() => provider.start());
        lifecycle.addBeforeShutdownHook(() => provider.stop());
      },
    });
  },
});
