import { Cluster, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { Notice, Readiness } from '@atoll/backstage-plugin-atoll-node';

/** A connector that follows a restart of the hub is back well within this. */
const GRACE_MS = 8_000;

const PROBLEMS = new Map([
  ['Unreachable', 'is unreachable'],
  ['Unauthorized', "refuses Atoll's credential"],
  ['BadCertificate', 'shows a certificate that Atoll does not trust'],
]);

interface Findings extends Readiness {
  certificateExpiresAt?: string;
  rotationProblem?: string;
}

/** What a cluster's owner should hear of. */
export function clusterNotices(
  cluster: Cluster,
  {
    reason,
    message,
    certificateExpiresAt = cluster.status.certificateExpiresAt,
    rotationProblem,
  }: Findings,
  { now, expiryWarningMs }: { now: number; expiryWarningMs: number },
): Notice[] {
  const { name } = cluster.metadata;
  const to = cluster.spec.owner ? [cluster.spec.owner] : [];
  const notices: Notice[] = [];
  const add = (key: string, title: string, description: string) =>
    notices.push({ key, to, title, description, link: '/atoll/clusters', severity: 'high' });

  const before = readyCondition(cluster);
  const hasLasted =
    before?.status === 'False' && now - Date.parse(before.lastTransitionTime) >= GRACE_MS;
  const problem = PROBLEMS.get(reason);
  if (problem && hasLasted) add(reason, `Cluster ${name} ${problem}`, message);
  if (rotationProblem)
    add('rotation', `Atoll cannot replace its token on cluster ${name}`, rotationProblem);
  if (Date.parse(certificateExpiresAt ?? '') - now < expiryWarningMs) {
    add(
      `expiry ${certificateExpiresAt}`,
      `A certificate of cluster ${name} expires on ${certificateExpiresAt?.slice(0, 10)}`,
      "Renew the API server's certificate. If its authority changes, import or register the cluster again",
    );
  }
  return notices;
}
