import {
  ExportGrant,
  exportGrantKind,
  ExportRequest,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { hashOf, isSame } from '@atoll/kube';
import { narrowedTo } from './grantScope';

const byRequest = ({ metadata, spec }: ExportGrant) =>
  spec.accessRequest ? [] : [`${metadata.project}/${spec.request}`];

/** The export's own, and not those of access requests. Those being withdrawn are included. */
export async function grantsOf(
  { metadata }: ExportRequest,
  resources: ResourceReader,
): Promise<ExportGrant[]> {
  return resources.list(exportGrantKind, {
    indexBy: byRequest,
    keys: [`${metadata.project}/${metadata.name}`],
  });
}

export async function grantInForce(
  request: ExportRequest,
  resources: ResourceReader,
): Promise<ExportGrant | undefined> {
  return (await grantsOf(request, resources)).find(grant => !grant.metadata.deletionTimestamp);
}

/** A grant never changes, so the one in force is withdrawn. Without a `spec`, none follows it. */
export async function replaceGrant(
  request: ExportRequest,
  spec: ExportGrant['spec'] | undefined,
  resources: ResourceWriter,
): Promise<void> {
  const { name, project, resourceVersion } = request.metadata;
  for (const grant of await grantsOf(request, resources))
    await resources.delete(exportGrantKind, grant.metadata);
  if (!spec) return;
  const metadata = { name: `${name}.${resourceVersion}-${hashOf([spec, Date.now()], 4)}`, project };
  await resources.put(
    exportGrantKind,
    { metadata, spec },
    { managedBy: `ExportRequest "${name}"` },
  );
}

/** Takes from the grant in force what its request no longer asks for. Run it in a transaction. */
export async function narrowGrant(
  request: ExportRequest,
  resources: ResourceWriter,
): Promise<void> {
  const grant = await grantInForce(request, resources);
  const narrowed = grant && narrowedTo(request.spec, grant.spec, Date.now());
  if (grant && !isSame(narrowed, grant.spec)) await replaceGrant(request, narrowed, resources);
}

/** The grant in force, once it allows no more than the request asks. */
export async function fittedGrant(request: ExportRequest, resources: ResourceWriter) {
  const grant = await grantInForce(request, resources);
  if (!grant || isSame(narrowedTo(request.spec, grant.spec, Date.now()), grant.spec)) return grant;
  await resources.atomically(async writer =>
    narrowGrant((await writer.get(exportRequestKind, request.metadata)) ?? request, writer),
  );
  return grantInForce(request, resources);
}
