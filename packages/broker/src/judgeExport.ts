import { RecordPort } from './fields';
import { isSystemNamespace } from './isSystemNamespace';
import { GatewaySpec, GrantSpec, MemberSpec, PolicySpec, serviceKey, ServiceSpec } from './records';
import { selectsWithin } from './selectsWithin';

export interface ExportRules {
  policy: PolicySpec;
  members: MemberSpec[];
  grants: GrantSpec[];
  now: number;
}

export type ExportVerdict =
  | { allowed: ServiceSpec; reason?: undefined }
  | { allowed?: undefined; reason: string; message: string };

const portIdentity = ({ name, protocol, port, targetPort }: RecordPort) =>
  JSON.stringify([name, protocol, port, targetPort ?? port]);

type Offer = Pick<ServiceSpec, 'cluster' | 'namespace' | 'service'>;

/** The grants in force for one cluster's export, whatever its ports and selector. */
export function grantsFor<Grant extends GrantSpec>(
  offer: Offer,
  { grants, now }: { grants: Grant[]; now: number },
  consumer?: string,
) {
  return grants
    .filter(grant => serviceKey(grant) === serviceKey(offer))
    .filter(grant => !grant.expiresAt || Date.parse(grant.expiresAt) > now)
    .filter(grant => !consumer || ((grant.only ?? grant).consumers?.includes(consumer) ?? true))
    .filter(grant => grant.sources.some(source => source.cluster === offer.cluster));
}

/**
 * Decides how much of an export counts. The exporter, each importer and the hub all ask, so that
 * a member that lies to itself convinces nobody else. With `consumer`, it is that member's view.
 */
export function judgeExport(
  offer: ServiceSpec,
  rules: ExportRules,
  consumer?: string,
): ExportVerdict {
  const { policy, members } = rules;
  if (isSystemNamespace(offer.namespace)) {
    return { reason: 'SystemNamespace', message: 'A system namespace cannot export services' };
  }
  if (!members.some(member => member.cluster === offer.cluster)) {
    return { reason: 'NotAMember', message: `${offer.cluster} is not a member of the cluster set` };
  }
  if (policy.exports === 'open') return { allowed: offer };

  const sources = grantsFor(offer, rules, consumer).flatMap(grant =>
    grant.sources.filter(source => source.cluster === offer.cluster),
  );
  if (!sources.length) {
    return {
      reason: 'NotGranted',
      message: 'This cluster set needs an approved export request. Ask for one in the portal',
    };
  }

  const matching = sources.filter(source => selectsWithin(source.selector, offer.selector));
  const granted = new Set(matching.flatMap(source => source.ports.map(portIdentity)));
  const ports = offer.ports.filter(port => granted.has(portIdentity(port)));
  if (!matching.length || (offer.ports.length && !ports.length)) {
    return {
      reason: 'ServiceChanged',
      message: `The Service's ${matching.length ? 'ports differ' : 'selector differs'} from what was approved. It needs a new approval`,
    };
  }
  return { allowed: { ...offer, ports } };
}

/** Whether a grant lets a project's pods call. Without `project`, the caller is in none. */
export const admitsProject = ({ only }: GrantSpec, project?: string) =>
  !only || (project !== undefined && only.projects.includes(project));

/** The members that a grant for named projects does not reach, since a gateway of theirs is too old. */
export const membersWithoutProjects = (gateways: GatewaySpec[]) => [
  ...new Set(gateways.filter(each => !each.knowsProjects).map(each => each.cluster)),
];

/** How long until one of these grants expires, when the verdicts must be made again. */
export function nextExpiryMs(grants: { expiresAt?: string }[], now: number): number | undefined {
  const waits = grants.map(grant => Date.parse(grant.expiresAt ?? '') - now).filter(ms => ms > 0);
  return waits.length ? Math.min(...waits) : undefined;
}
