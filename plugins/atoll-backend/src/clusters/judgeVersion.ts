import {
  compareMinors,
  isWithin,
  parseVersion,
  VersionRange,
} from '@atoll/backstage-plugin-atoll-common';

/** The newest minor version of Kubernetes that Atoll's tests run on. */
const NEWEST_TESTED = '1.34';

interface VersionVerdict {
  /** Only `outside` is a reason to refuse a cluster. */
  standing: 'tested' | 'untested' | 'outside';
  message: string;
}

/** An admin's range decides what is accepted. It does not make a version tested. */
export function judgeVersion(reported: string, range: VersionRange): VersionVerdict {
  const version = parseVersion(reported)?.join('.') ?? `"${reported}"`;
  const accepted = range.max ? `${range.min} to ${range.max}` : `${range.min} or later`;
  if (!isWithin(reported, range)) {
    return { standing: 'outside', message: `${version} is outside the accepted ${accepted}` };
  }
  if (compareMinors(reported, NEWEST_TESTED) > 0) {
    const message = `Kubernetes ${version} is untested: Atoll is tested up to ${NEWEST_TESTED}`;
    return { standing: 'untested', message };
  }
  return { standing: 'tested', message: `${version} is within the accepted ${accepted}` };
}
