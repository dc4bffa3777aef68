import {
  ExportGrant,
  ExportRequest,
  ExportSource,
  isDraft,
} from '@atoll/backstage-plugin-atoll-common';
import { isCoveredBy } from './exportSources';
import { allowsAll, endOf } from './grantScope';

export type Phase = NonNullable<ExportRequest['status']['phase']>;

export interface RequestFacts {
  isOpenSet: boolean;
  /** The grant in force, which may be for an earlier generation. */
  grant?: ExportGrant;
  /** The Service as it is now, where it is known. */
  sources: ExportSource[];
  now: number;
}

export function requestPhase(
  request: ExportRequest,
  { isOpenSet, grant, sources, now }: RequestFacts,
): Phase {
  const { metadata, spec, status } = request;
  if (isDraft(request)) return 'Draft';
  const verdict = status.decision?.generation === metadata.generation && status.decision.verdict;
  if (verdict === 'Rejected' || verdict === 'Revoked') return verdict;
  if (endOf(spec) <= now) return 'Expired';
  if (isOpenSet) return 'Approved';
  const isGranted =
    grant &&
    allowsAll(grant.spec, spec) &&
    sources.every(each => isCoveredBy(grant.spec.sources, each));
  return isGranted ? 'Approved' : 'Pending';
}

/** Where the ServiceExport belongs. An earlier grant stays in force while a wider request is undecided. */
export function exportingClusters(request: ExportRequest, facts: RequestFacts): string[] {
  const { clusters } = request.spec;
  const { grant, now } = facts;
  if (endOf(request.spec) <= now) return [];
  if (facts.isOpenSet) return requestPhase(request, facts) === 'Approved' ? clusters : [];
  if (!grant || endOf(grant.spec) <= now) return [];
  return clusters.filter(cluster => grant.spec.sources.some(source => source.cluster === cluster));
}
