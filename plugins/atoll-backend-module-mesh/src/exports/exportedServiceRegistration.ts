import { dnsNameOf, exportedServiceKind, usesCluster } from '@atoll/backstage-plugin-atoll-common';
import { ready, registerKind } from '@atoll/backstage-plugin-atoll-node';

export const exportedServiceRegistration = registerKind(exportedServiceKind, {
  writtenByAtoll: 'Make an ExportRequest to export a service, or revoke one to withdraw it',
  alsoReadableBy: (caller, { spec }) => spec.clusters.some(name => usesCluster(caller, name)),
  publicFacts: ({ spec: { project, clusters, clusterSet, namespace, service, ports } }) => ({
    partOf: project,
    clusters,
    service: { clusterSet, namespace, name: service, ports },
  }),
  reconcile: async ({ spec }) => ({
    ...ready(`Exported from ${spec.clusters.join(', ')}`),
    status: { dnsName: dnsNameOf(spec) },
  }),
});
