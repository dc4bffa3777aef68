import { createBackend } from '@backstage/backend-defaults';
import { authModuleDemo } from './authModuleDemo';

const backend = createBackend();

backend.add(import('@backstage/plugin-app-backend'));
backend.add(import('@backstage/plugin-auth-backend'));
backend.add(import('@backstage/plugin-auth-backend-module-oidc-provider'));
backend.add(authModuleDemo);
backend.add(import('@backstage/plugin-catalog-backend'));
backend.add(import('@backstage/plugin-catalog-backend-module-scaffolder-entity-model'));
backend.add(import('@backstage/plugin-kubernetes-backend'));
backend.add(import('@backstage/plugin-notifications-backend'));
backend.add(import('@backstage/plugin-scaffolder-backend'));

backend.add(import('@atoll/backstage-plugin-atoll-backend'));
backend.add(import('@atoll/backstage-plugin-atoll-backend-module-governance'));
backend.add(import('@atoll/backstage-plugin-atoll-backend-module-lifecycle'));
backend.add(import('@atoll/backstage-plugin-atoll-backend-module-mesh'));
backend.add(import('@atoll/backstage-plugin-catalog-backend-module-atoll'));
backend.add(import('@atoll/backstage-plugin-kubernetes-backend-module-atoll'));
backend.add(import('@atoll/backstage-plugin-scaffolder-backend-module-atoll'));

backend.start().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
});
