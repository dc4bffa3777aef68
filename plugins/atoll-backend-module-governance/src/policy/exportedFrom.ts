import { ExportedService, exportedServiceKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

const byNamespace = ({ spec }: ExportedService) => [spec.namespace];

/** The services that are exported from a namespace of this name, in any set. */
export const exportedFrom = (resources: ResourceReader, namespace: string) =>
  resources.list(exportedServiceKind, {
    indexBy: byNamespace,
    keys: [namespace],
    ignoreStatus: true,
  });
