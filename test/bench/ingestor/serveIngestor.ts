// A Backstage with a catalog, the Kubernetes plugin, and the module in the folder that its first argument names.
import { createRequire } from 'node:module';
import { createBackend } from '@backstage/backend-defaults';

const backend = createBackend();
backend.add(import('@backstage/plugin-catalog-backend'));
backend.add(import('@backstage/plugin-kubernetes-backend'));
backend.add(createRequire(import.meta.url)(process.argv[2]).default);
await backend.start();
