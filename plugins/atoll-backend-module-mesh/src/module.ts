import {
  atollChartsExtensionPoint,
  atollKindsExtensionPoint,
  packagePath,
} from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { addClusterSetKind } from './clusterSets/addClusterSetKind';
import { BROKER_CHART, MESH_CHART } from './clusterSets/installs';
import { addAccessRequestKind } from './exports/access/addAccessRequestKind';
import { exportGrantRegistration } from './exports/grants/exportGrantRegistration';
import { cutGrantTask } from './exports/grants/withdrawGrant';
import { addExportRequestKind } from './exports/requests/addExportRequestKind';
import { describeExportsTask } from './exports/services/describeExportsTask';
import { exportedServiceRegistration } from './exports/services/exportedServiceRegistration';
import { readMeshConfig } from './readMeshConfig';

/** Cluster sets with their brokers and agents, and exports from the request to the exported service. */
export const atollModuleMesh = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'mesh',
  register(env) {
    env.registerInit({
      deps: {
        catalog: catalogServiceRef,
        charts: atollChartsExtensionPoint,
        config: coreServices.rootConfig,
        kinds: atollKindsExtensionPoint,
      },
      async init({ catalog, charts, config, kinds }) {
        const add = (chart: string) =>
          charts.addChart(packagePath('@atoll/charts', chart), {
            category: 'networking',
            installedFor: 'ClusterSet',
          }).version;
        const chartVersions = { broker: add(BROKER_CHART), mesh: add(MESH_CHART) };
        const settings = readMeshConfig(config, chartVersions);
        addClusterSetKind(kinds, settings);
        addExportRequestKind(kinds, settings, catalog);
        addAccessRequestKind(kinds, settings);
        kinds.addTask(cutGrantTask);
        kinds.addTask(describeExportsTask);
        kinds.addKind(exportGrantRegistration);
        kinds.addKind(exportedServiceRegistration);
      },
    });
  },
});
