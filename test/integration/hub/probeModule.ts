import { join } from 'node:path';
import { atollChartsExtensionPoint } from '@atoll/backstage-plugin-atoll-node';
import { createBackendModule } from '@backstage/backend-plugin-api';

export const PROBE_CHART = join(import.meta.dirname, 'probe-chart');

export const probeModule = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'probe',
  register: env =>
    env.registerInit({
      deps: { charts: atollChartsExtensionPoint },
      init: async ({ charts }) => charts.addChart(PROBE_CHART),
    }),
});
