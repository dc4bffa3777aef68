import { Project, Quota } from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes, isKubeError, KubeClient, objectPath } from '@atoll/kube';
import { isLooser, LEVEL_LABEL, podSecurityLabel } from '../policy/podSecurity';
import { amountOf, formatAmount } from '../quota/budget';
import { measureUsage } from './measureUsage';

/** What would break in an existing namespace under a project's policy and this quota. It changes nothing. */
export async function previewImport(
  client: KubeClient,
  name: string,
  project: Pick<Project, 'spec'>,
  quota: Quota,
): Promise<string[]> {
  const findings: string[] = [];
  for (const [key, hard] of Object.entries(quota)) {
    const used = await measureUsage(client, name, key).catch((error: unknown) => {
      // The cluster does not have that kind.
      if (isKubeError(error, 404)) return 0n;
      throw error;
    });
    if (used > amountOf(hard)) {
      findings.push(
        `It uses ${formatAmount(key, used)} ${key}, over the quota of ${hard}. What runs goes on, but nothing more can start`,
      );
    }
  }

  const level = podSecurityLabel(project)[LEVEL_LABEL];
  const own = (await client.get(builtinTypes.namespace, { name }))?.metadata.labels?.[LEVEL_LABEL];
  if (own && isLooser(level, own))
    findings.push(`Its Pod Security level drops from ${own} to the project's, ${level}`);

  // The cluster's own admission names the pods that a level would refuse.
  await client.request('PATCH', objectPath(builtinTypes.namespace, { name }), {
    query: { dryRun: 'All' },
    headers: { 'content-type': 'application/merge-patch+json' },
    body: { metadata: { labels: podSecurityLabel(project) } },
    onWarning: warning => findings.push(`Pod Security: ${warning}`),
  });
  if (project.spec.policy?.networkIsolation)
    findings.push("Only the project's and the platform's pods will reach it");
  return findings;
}
