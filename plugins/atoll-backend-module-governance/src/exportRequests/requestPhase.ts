import { ExportGrant, ExportRequest, ExportSource } from '@atoll/backstage-plugin-atoll-common';
import { isCoveredBy } from './exportSources';

export type Phase = NonNullable<ExportRequest['status']['phase']>;

export interface RequestFacts {
  isOpenSet: boolean;
  /** The grant in force, which may be for an earlier generation. */
  grant?: ExportGrant;
  /** The Service as it is now, where it is known. */
  sources: ExportSource[];
  now: number;
}

const hasExpired = ({ expiresAt }: { expiresAt?: string }, now: number) =>
  Date.parse(expiresAt ?? '') <= now;

export function requestPhase(
  { metadata, spec, status }: ExportRequest,
  { isOpenSet, grant, sources, now }: RequestFacts,
): Phase {
  const verdict = status.decision?.generation === metadata.generation && status.decision.verdict;
  if (verdict === 'Rejected' || verdict === 'Revoked') return verdict;
  if (hasExpired(spec, now)) return 'Expired';
  if (isOpenSet) return 'Approved';
  const isGranted = verdict && grant && sources.every(s => isCoveredBy(grant.spec.sources, s));
  return isGranted ? 'Approved' : 'Pending';
}

/** Where the ServiceExport belongs. An earlier grant holds while a wider request is undecided. */
export function exportingClusters(request: ExportRequest, facts: RequestFacts): string[] {
  const { clusters } = request.spec;
  const { grant, now } = facts;
  if (hasExpired(request.spec, now)) return [];
  if (facts.isOpenSet) return requestPhase(request, facts) === 'Approved' ? clusters : [];
  if (!grant || hasExpired(grant.spec, now)) return [];
  return clusters.filter(cluster => grant.spec.sources.some(source => source.cluster === cluster));
}
