import { ExportGrant, exportGrantKind, ExportRequest } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

/** Those being withdrawn are included. At most one is not. */
export async function grantsOf(
  { metadata }: ExportRequest,
  resources: ResourceReader,
): Promise<ExportGrant[]> {
  const grants = await resources.list(exportGrantKind, { project: metadata.project });
  return grants.filter(grant => grant.spec.request === metadata.name);
}
