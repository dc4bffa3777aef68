import { atollServiceRef, readMountPath } from '@atoll/backstage-plugin-atoll-node';
import {
  coreServices,
  createBackendFeatureLoader,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { catalogProcessingExtensionPoint } from '@backstage/plugin-catalog-node';
import { scaffolderActionsExtensionPoint } from '@backstage/plugin-scaffolder-node';
import { createAccessRequestAction } from './actions/createAccessRequestAction';
import { createExportRequestAction } from './actions/createExportRequestAction';
import { createImportNamespaceAction } from './actions/createImportNamespaceAction';
import { createNamespaceAction } from './actions/createNamespaceAction';
import { createProjectAction } from './actions/createProjectAction';
import { templateProvider } from './templateProvider';

/** The actions, which act as the person who started the task. */
export const scaffolderModuleAtoll = createBackendModule({
  pluginId: 'scaffolder',
  moduleId: 'atoll',
  register(env) {
    env.registerInit({
      deps: {
        atoll: atollServiceRef,
        config: coreServices.rootConfig,
        scaffolder: scaffolderActionsExtensionPoint,
      },
      async init({ atoll, config, scaffolder }) {
        scaffolder.addActions(
          createProjectAction(atoll),
          createNamespaceAction(atoll, readMountPath(config)),
          createImportNamespaceAction(atoll, readMountPath(config)),
          createExportRequestAction(atoll),
          createAccessRequestAction(atoll),
        );
      },
    });
  },
});

/** Puts the templates that come with this package into the catalog. */
export const catalogModuleAtollTemplates = createBackendModule({
  pluginId: 'catalog',
  moduleId: 'atoll-templates',
  register(env) {
    env.registerInit({
      deps: { catalog: catalogProcessingExtensionPoint, config: coreServices.rootConfig },
      async init({ catalog, config }) {
        catalog.addEntityProvider(templateProvider(readMountPath(config)));
      },
    });
  },
});

export const atollScaffolderFeatures = createBackendFeatureLoader({
  loader: () => [scaffolderModuleAtoll, catalogModuleAtollTemplates],
});
