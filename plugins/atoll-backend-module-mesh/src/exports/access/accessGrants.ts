import {
  AccessRequest,
  accessRequestKind,
  describeResource,
  ExportGrant,
  exportGrantKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { hashOf, isSame } from '@atoll/kube';
import { findOffer } from './findOffer';
import { judgeAccess } from './judgeAccess';

const byAccessRequest = ({ spec }: ExportGrant) =>
  spec.accessRequest ? [`${spec.projects?.join()}/${spec.accessRequest}`] : [];

/** They are in the service's project. Those being withdrawn are included. */
export const accessGrantsOf = ({ project, name }: ResourceName, resources: ResourceReader) =>
  resources.list(exportGrantKind, { indexBy: byAccessRequest, keys: [`${project}/${name}`] });

/** How a request stands, with the grant that it has and whether that is the one that it should have. */
export async function readAccess(request: AccessRequest, resources: ResourceReader) {
  const { set, offer } = await findOffer(request.spec, resources);
  const verdict = judgeAccess(request, offer, Date.now());
  const wanted = request.metadata.deletionTimestamp ? undefined : verdict.grant;
  const grants = await accessGrantsOf(request.metadata, resources);
  const grant = grants.find(each => !each.metadata.deletionTimestamp);
  const isSettled =
    isSame(grant?.spec, wanted) && isSame(verdict.approvals, request.status.approvals ?? {});
  return { set, offer, verdict, wanted, grant, isSettled };
}

/** Gives a request the grant that follows from its approvals and from the export's. Run it in a transaction. */
export async function settleAccess(name: ResourceName, resources: ResourceWriter): Promise<void> {
  const request = await resources.get(accessRequestKind, name);
  if (!request) return;
  const { offer, verdict, wanted, grant } = await readAccess(request, resources);
  await resources.patchStatus(accessRequestKind, name, { approvals: verdict.approvals });
  if (isSame(grant?.spec, wanted)) return;
  if (grant) await resources.delete(exportGrantKind, grant.metadata);
  if (!wanted || !offer) return;
  const suffix = hashOf([wanted, request.metadata.resourceVersion, Date.now()], 10);
  const metadata = { project: offer.project, name: `${wanted.request}.${name.project}.${suffix}` };
  await resources.put(
    exportGrantKind,
    { metadata, spec: wanted },
    { managedBy: describeResource(accessRequestKind.kind, name) },
  );
}

/** Without this, the approvals that a restore has brought back would make the grant again. */
export async function revokeAfterRestore({ spec }: ExportGrant, resources: ResourceWriter) {
  const name = { project: spec.projects?.[0], name: spec.accessRequest ?? '' };
  const request = spec.accessRequest && (await resources.get(accessRequestKind, name));
  if (!request) return;
  const decision = {
    ...{ verdict: 'Revoked' as const, generation: request.metadata.generation, by: 'atoll' },
    at: new Date().toISOString(),
    comment: 'Its grant had ended before the database was restored',
  };
  await resources.patchStatus(accessRequestKind, name, {
    phase: 'Revoked',
    approvals: {},
    decision,
  });
}
