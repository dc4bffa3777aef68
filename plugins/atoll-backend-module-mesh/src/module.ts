import {
  atollChartsExtensionPoint,
  atollKindsExtensionPoint,
} from '@atoll/backstage-plugin-atoll-node';
import {
  coreServices,
  createBackendModule,
  resolvePackagePath,
} from '@backstage/backend-plugin-api';
import { addClusterSetKind } from './clusterSets/addClusterSetKind';
import { BROKER_CHART, MESH_CHART } from './clusterSets/installs';
import { describeExportsTask } from './exports/describeExportsTask';
import { exportedServiceRegistration } from './exports/exportedServiceRegistration';
import { exportGrantRegistration } from './exports/exportGrantRegistration';
import { cutGrantTask } from './exports/withdrawGrant';
import { readMeshConfig } from './readMeshConfig';

/** Cluster sets with their brokers and agents, export grants and exported services. */
export const atollModuleMesh = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'mesh',
  register(env) {
    env.registerInit({
      deps: {
        charts: atollChartsExtensionPoint,
        config: coreServices.rootConfig,
        kinds: atollKindsExtensionPoint,
      },
      async init({ charts, config, kinds }) {
        const add = (chart: string) =>
          charts.addChart(resolvePackagePath('@atoll/charts', chart), {
            category: 'networking',
            installedFor: 'ClusterSet',
          }).version;
        const chartVersions = { broker: add(BROKER_CHART), mesh: add(MESH_CHART) };
        addClusterSetKind(kinds, readMeshConfig(config, chartVersions));
        kinds.addTask(cutGrantTask);
        kinds.addTask(describeExportsTask);
        kinds.addKind(exportGrantRegistration);
        kinds.addKind(exportedServiceRegistration);
      },
    });
  },
});
