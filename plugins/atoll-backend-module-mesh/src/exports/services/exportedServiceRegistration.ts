import { exportedServiceKind, usesCluster } from '@atoll/backstage-plugin-atoll-common';
import { registerKind } from '@atoll/backstage-plugin-atoll-node';
import { reachView } from './reachView';
import { reconcileExportedService } from './reconcileExportedService';

export const exportedServiceRegistration = registerKind(exportedServiceKind, {
  writtenByAtoll: 'Make an ExportRequest to export a service, or revoke one to withdraw it',
  alsoReadableBy: (caller, { spec }) =>
    [...spec.clusters, ...spec.consumers].some(name => usesCluster(caller, name)),
  publicFacts: ({
    spec: { project, clusters, clusterSet, namespace, service, ports, projects },
  }) => ({
    partOf: project,
    clusters,
    callers: projects,
    service: { clusterSet, namespace, name: service, ports },
  }),
  views: { reach: reachView },
  reconcile: reconcileExportedService,
});
