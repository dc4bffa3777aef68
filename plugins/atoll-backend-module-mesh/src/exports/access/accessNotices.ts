import { AccessRequest } from '@atoll/backstage-plugin-atoll-common';
import { Notice } from '@atoll/backstage-plugin-atoll-node';
import { endOf } from '../requests/grantScope';
import { AccessVerdict } from './judgeAccess';

/** With an empty list, it is the platform admins. */
interface Audience {
  askers: string[];
  /** Missing while the service is not exported, when nobody can decide. */
  deciders?: { owners: string[]; approvers: string[] };
  expiryWarningMs: number;
}

/** Who must decide a request, or should know how it stands. */
export function accessNotices(
  { metadata, spec, status: { decision, notice } }: AccessRequest,
  { phase, awaiting, grant }: AccessVerdict,
  { askers, deciders, expiryWarningMs }: Audience,
  now: number,
): Notice[] {
  const { project, name, uid, generation } = metadata;
  const notices: Notice[] = [];
  const link = `/atoll/requests/access/${project}/${name}`;
  const tell = (to: string[], key: string, title: string, description: string) =>
    notices.push({ key: `${uid} ${key}`, to, title, description, link });
  const said = ({ by, comment }: { by: string; comment?: string }) =>
    `By ${by}${comment ? `: ${comment}` : ''}`;
  const access = `The access of ${project} to ${spec.service}`;

  for (const party of phase === 'Pending' && deciders ? awaiting : []) {
    const title = `${project} asks to call ${spec.service} from ${spec.clusters.join(', ')}`;
    tell(
      deciders?.[party] ?? [],
      `${party} ${generation}`,
      title,
      `${metadata.updatedBy}: ${spec.reason}`,
    );
  }
  if (decision && (decision.verdict !== 'Approved' || phase === 'Approved'))
    tell(
      askers,
      `decided ${decision.at}`,
      `${decision.verdict === 'Rejected' && grant ? `The change to the access of ${project} to ${spec.service}` : access} was ${decision.verdict.toLowerCase()}`,
      said(decision) + (grant?.expiresAt ? `. The access ends at ${grant.expiresAt}` : ''),
    );
  if (phase === 'Expired')
    tell(
      askers,
      `expired ${spec.expiresAt}`,
      `${access} has ended`,
      'To call it again, change the request',
    );
  if (phase === 'Approved' && !grant)
    tell(askers, 'unexported', `${access} has stopped`, 'The service is no longer exported');

  const end = endOf(grant ?? {});
  const given = notice && Date.parse(notice.at) === end ? notice : undefined;
  if (given || end - now <= expiryWarningMs) {
    const renewal =
      end < endOf(spec)
        ? 'Its export ends then, or its last approval'
        : 'To keep it, change the request';
    const why = given ? `It is being revoked. ${said(given)}` : renewal;
    tell(askers, `ending ${end}`, `${access} ends at ${new Date(end).toISOString()}`, why);
  }
  return notices;
}
