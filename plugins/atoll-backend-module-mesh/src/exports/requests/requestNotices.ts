import { dnsNameOf, ExportRequest } from '@atoll/backstage-plugin-atoll-common';
import { Notice } from '@atoll/backstage-plugin-atoll-node';
import { hashOf } from '@atoll/kube';
import { endOf } from './grantScope';
import { Phase, RequestFacts } from './requestPhase';

interface Audience {
  owners: string[];
  /** Missing when the platform admins decide. */
  approvers?: string[];
  expiryWarningMs: number;
}

/** Who must act on a request, or should know how it stands. */
export function requestNotices(
  { metadata, spec, status: { decision, notice } }: ExportRequest,
  phase: Phase,
  { grant, sources, now }: RequestFacts,
  { owners, approvers = [], expiryWarningMs }: Audience,
): Notice[] {
  const service = `${spec.namespace}/${spec.service}`;
  const notices: Notice[] = [];
  const tell = (to: string[], key: string, title: string, description: string) =>
    notices.push({
      key: `${metadata.uid} ${key}`,
      to,
      title,
      description,
      link: '/atoll/requests',
    });
  const said = (by: { by: string; comment?: string }) =>
    `By ${by.by}${by.comment ? `: ${by.comment}` : ''}`;

  if (phase === 'Draft')
    tell(
      owners,
      'draft',
      `The export of ${service} needs a request`,
      'It has a ServiceExport, which counts only once it is approved. Submit the draft',
    );
  if (phase === 'Pending' && sources.length === spec.clusters.length) {
    tell(
      approvers,
      `pending ${metadata.generation} ${hashOf(sources)}`,
      `The export of ${service} awaits your approval`,
      `${metadata.updatedBy}: ${spec.reason}. ${spec.projects ? 'It admits only some projects' : 'It admits every team on its consumers'}`,
    );
  }
  if (decision)
    tell(
      owners,
      `decided ${decision.at}`,
      `The export of ${service} was ${decision.verdict.toLowerCase()}`,
      said(decision),
    );
  if (phase === 'Expired')
    tell(
      owners,
      `expired ${spec.expiresAt}`,
      `The export of ${service} has ended`,
      `${dnsNameOf(spec)} no longer resolves`,
    );

  const inForce = grant?.spec ?? (phase === 'Approved' ? spec : {});
  const end = endOf(inForce);
  const given = notice && Date.parse(notice.at) === end ? notice : undefined;
  if (end > now && (given || end - now <= expiryWarningMs)) {
    const why = given
      ? `It is being revoked. ${said(given)}`
      : 'To keep it, ask for a later expiresAt';
    tell(
      owners,
      `ending ${end}`,
      `The export of ${service} ends at ${new Date(end).toISOString()}`,
      why,
    );
  }
  return notices;
}
