import {
  AccessRequest,
  adminsOf,
  AWAITING_APPROVAL,
  dnsNameOf,
  exportedServiceKind,
  exportedServiceName,
  ExportGrant,
  isReady,
  projectKind,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  Readiness,
  ready,
  ReconcileContext,
  ReconcileResult,
  ResourceReader,
} from '@atoll/backstage-plugin-atoll-node';
import { isSame } from '@atoll/kube';
import { MeshConfig } from '../../readMeshConfig';
import { endOf, keepsAll } from '../requests/grantScope';
import { awaitedUpgrade } from '../requests/projectLimits';
import { readAccess, settleAccess } from './accessGrants';
import { accessCaveats } from './accessCaveats';
import { accessNotices } from './accessNotices';
import { AccessVerdict, asDecided } from './judgeAccess';
import { describeParty, isForPlatform } from './partiesOf';

const until = ({ expiresAt }: { expiresAt?: string }) => (expiresAt ? ` until ${expiresAt}` : '');

/** Ready once the broker has the grant, and each of its clusters has imported the service. */
async function arrival(grant: ExportGrant, resources: ResourceReader): Promise<Readiness> {
  const { clusterSet, consumers = [], sources } = grant.spec;
  const involved = [...consumers, ...sources.map(each => each.cluster)];
  const upgrade = await awaitedUpgrade(clusterSet, involved, resources);
  if (upgrade) return upgrade;
  if (!isReady(grant))
    return notReady('Progressing', 'It is approved, and on its way to the broker');
  const service = await resources.get(exportedServiceKind, {
    name: exportedServiceName(grant.spec),
  });
  const lacking = consumers.filter(each => !service?.status.importers?.includes(each));
  return lacking.length
    ? notReady(
        'NotImported',
        `It is approved, and ${lacking.join(', ')} has not imported the service yet`,
      )
    : ready(
        `Pods on ${consumers.join(', ')} may call ${dnsNameOf(grant.spec)}${until(grant.spec)}`,
      );
}

function undecided(
  { spec, status }: AccessRequest,
  { phase, grant }: AccessVerdict,
  awaited: string[],
) {
  const meanwhile = grant
    ? `. Meanwhile, pods on ${grant.consumers?.join(', ')} may call it${until(grant)}`
    : '';
  if (phase === 'Expired')
    return notReady(phase, `It expired at ${spec.expiresAt}. To ask again, change the request`);
  if (phase === 'Pending')
    return notReady(
      AWAITING_APPROVAL,
      `It awaits the approval of ${awaited.join(', and of ')}${meanwhile}`,
    );
  const { by, comment } = status.decision ?? {};
  return notReady(phase, `${phase} by ${by}${comment ? `: ${comment}` : ''}${meanwhile}`);
}

/** When one of its ends comes, or comes near. */
function nextChangeMs({ spec }: AccessRequest, { approvals, grant }: AccessVerdict, warningMs = 0) {
  const waits = [spec, grant ?? {}, ...Object.values(approvals)]
    .flatMap(each => [endOf(each), endOf(each) - warningMs])
    .map(time => time - Date.now())
    .filter(ms => ms > 0 && ms < Infinity);
  return waits.length ? Math.min(...waits) : undefined;
}

export async function reconcileAccessRequest(
  stored: AccessRequest,
  { resources }: ReconcileContext,
  config: MeshConfig,
): Promise<ReconcileResult<AccessRequest['status']>> {
  const request = asDecided(stored);
  const { metadata, spec } = request;
  const { set, offer, verdict, grant, isSettled } = await readAccess(request, resources);
  if (!isSettled) await resources.atomically(writer => settleAccess(metadata, writer));
  const { phase, awaiting, outside } = verdict;
  const owner =
    offer && (await resources.get(projectKind, { name: offer.project }, { ignoreStatus: true }));
  const caveats = offer ? accessCaveats(request, offer, owner) : [];
  const status = {
    caveats,
    grantEndsAt: verdict.grant?.expiresAt,
    ...{ phase, awaiting, outside, clusterSet: set?.metadata.name, approvers: set?.spec.approvers },
    serviceProject: offer?.project ?? request.status.serviceProject,
    admitted: verdict.grant?.consumers ?? [],
  };

  let readiness;
  if (!offer && (phase === 'Pending' || phase === 'Approved'))
    readiness = notReady('NotExported', `${spec.service} is not exported now`);
  else if (phase !== 'Approved')
    readiness = undecided(
      request,
      verdict,
      awaiting.map(party => describeParty(party, spec, status, config)),
    );
  else if (grant && isSame(grant.spec, verdict.grant)) readiness = await arrival(grant, resources);
  else readiness = notReady('Progressing', 'It is approved, and its grant is being made');

  const admins = async (name = '') => {
    const project = await resources.get(projectKind, { name }, { ignoreStatus: true });
    return project ? adminsOf(project) : [];
  };
  const { expiryWarningMs } = config;
  const deciders = offer && {
    owners: isForPlatform(spec, config) ? [] : await admins(offer.project),
    approvers: status.approvers ?? [],
  };
  const audience = { askers: await admins(metadata.project), deciders, expiryWarningMs };
  return {
    ...readiness,
    message: [readiness.message, ...(phase === 'Approved' ? [] : caveats)].join('. '),
    status,
    notices: accessNotices(request, verdict, audience, Date.now()),
    requeueAfterMs: nextChangeMs(request, verdict, expiryWarningMs),
  };
}

/** Takes away what the request no longer asks for, or has lost. */
export async function endAccess(request: AccessRequest, { resources }: ReconcileContext) {
  const { verdict, wanted, grant } = await readAccess(request, resources);
  if (grant && !(wanted && keepsAll(wanted, grant.spec)))
    await resources.atomically(writer => settleAccess(request.metadata, writer));
  return { requeueAfterMs: nextChangeMs(asDecided(request), verdict) };
}
