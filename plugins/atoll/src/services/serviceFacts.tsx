import { ExportedService } from '@atoll/backstage-plugin-atoll-common';
import { clusterLinks, ResourceLink } from '../resources/ResourceLink';
import { describeOrder } from './describeOrder';

const formatExporters = ({ status }: ExportedService) =>
  status.exporters?.map(each => `${each.readyEndpoints} in ${each.cluster}`).join(', ');

export const serviceFacts = (service: ExportedService) => ({
  'Ready endpoints': formatExporters(service),
  'Calls go to': describeOrder(service.status.prefer, service.spec.clusters),
  'Exported to': clusterLinks(service.spec.consumers),
  'Admitted projects': service.spec.projects?.join(', '),
  'Imported by': service.status.importers?.join(', ') || 'No cluster',
  Conflicts: service.status.conflicts?.map(each => each.message).join(' ') || 'None',
  'Cluster set': <ResourceLink kind="ClusterSet" name={service.spec.clusterSet} />,
});
