// The backend of a portal that has Atoll from its packages.
const { createBackend } = require('@backstage/backend-defaults');

const backend = createBackend();
for (const name of [
  'atoll-backend',
  'atoll-backend-module-governance',
  'atoll-backend-module-lifecycle',
  'atoll-backend-module-mesh',
  'catalog-backend-module-atoll',
  'kubernetes-backend-module-atoll',
  'scaffolder-backend-module-atoll',
]) {
  backend.add(require(`@atoll/backstage-plugin-${name}`).default);
}
backend.start().catch(error => {
  console.error(error);
  process.exit(1);
});
