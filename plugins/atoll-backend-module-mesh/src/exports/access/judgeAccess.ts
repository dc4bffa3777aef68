import {
  AccessApproval,
  AccessParty,
  AccessRequest,
  ExportGrant,
} from '@atoll/backstage-plugin-atoll-common';
import { earliestEnd, endOf } from '../requests/grantScope';

type Approvals = NonNullable<AccessRequest['status']['approvals']>;

/** The export that a request is for. */
export interface Offer {
  /** Of its ExportRequest. */
  uid: string;
  project: string;
  grant: ExportGrant['spec'];
}

export interface AccessVerdict {
  phase: NonNullable<AccessRequest['status']['phase']>;
  awaiting: AccessParty[];
  outside: string[];
  /** Those that still count, cut down to what is still asked for. */
  approvals: Approvals;
  grant?: ExportGrant['spec'];
}

function narrowed(
  approval: AccessApproval | undefined,
  spec: AccessRequest['spec'],
  offer: Offer | undefined,
  now: number,
) {
  if (!approval || (offer && approval.export !== offer.uid)) return undefined;
  const clusters = approval.clusters.filter(each => spec.clusters.includes(each));
  const rest = { ...approval, clusters, expiresAt: earliestEnd(approval, spec) };
  return clusters.length && endOf(rest) > now ? rest : undefined;
}

/** The request with the end that its deciders have given it. */
export function asDecided(request: AccessRequest): AccessRequest {
  const {
    metadata,
    spec,
    status: { cut },
  } = request;
  if (!cut || cut.generation !== metadata.generation) return request;
  return { ...request, spec: { ...spec, expiresAt: earliestEnd(spec, { expiresAt: cut.at }) } };
}

/**
 * Decides how an access request stands. Its grant is never wider than the export's in ports, sources or
 * time, than what the owners approved, or in clusters than what the set's approvers did.
 */
export function judgeAccess(
  request: AccessRequest,
  offer: Offer | undefined,
  now: number,
): AccessVerdict {
  const { metadata, spec, status } = asDecided(request);
  const owners = narrowed(status.approvals?.owners, spec, offer, now);
  const approvers = narrowed(status.approvals?.approvers, spec, offer, now);
  const outside = spec.clusters.filter(each => offer?.grant.consumers?.includes(each) === false);
  const covers = (approval: AccessApproval | undefined, clusters: string[]) =>
    clusters.every(each => approval?.clusters.includes(each) && endOf(approval) >= endOf(spec));
  const awaiting: AccessParty[] = [
    ...(covers(owners, spec.clusters) ? [] : (['owners'] as const)),
    ...(covers(approvers, outside) ? [] : (['approvers'] as const)),
  ];

  const consumers = owners?.clusters.filter(
    each => !outside.includes(each) || approvers?.clusters.includes(each),
  );
  const goesOutside = approvers && consumers?.some(each => outside.includes(each));
  const grant = offer &&
    owners && {
      ...offer.grant,
      ...{ consumers, projects: [metadata.project ?? ''], accessRequest: metadata.name },
      expiresAt: earliestEnd(offer.grant, owners, goesOutside ? approvers : {}),
      approvedBy: owners.by,
    };

  const verdict = status.decision?.generation === metadata.generation && status.decision.verdict;
  const undecided = endOf(spec) <= now ? 'Expired' : awaiting.length ? 'Pending' : 'Approved';
  return {
    phase:
      verdict === 'Revoked' || (verdict === 'Rejected' && awaiting.length) ? verdict : undecided,
    ...{ awaiting, outside },
    approvals: { ...(owners && { owners }), ...(approvers && { approvers }) },
    grant: grant && consumers?.length && endOf(grant) > now ? grant : undefined,
  };
}
