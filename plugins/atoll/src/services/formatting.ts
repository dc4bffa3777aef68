import { ExportedService } from '@atoll/backstage-plugin-atoll-common';

export const formatExporters = ({ status }: ExportedService) =>
  status.exporters?.map(each => `${each.readyEndpoints} in ${each.cluster}`).join(', ');

export const formatImporters = ({ status }: ExportedService) =>
  status.importers?.join(', ') || 'No cluster';

export const formatConflicts = ({ status }: ExportedService) =>
  status.conflicts?.map(each => each.message).join(' ') || 'None';
