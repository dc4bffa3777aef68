import { Project, Quota } from '@atoll/backstage-plugin-atoll-common';
import {
  builtinTypes,
  isKubeError,
  KubeClient,
  KubeObject,
  objectPath,
  ownerOf,
} from '@atoll/kube';
import { containerDefaults } from '../policy/containerDefaults';
import { foreignDefaults, limitRangeType } from '../policy/foreignLimits';
import { isLooser, LEVEL_LABEL, podSecurityLabel } from '../policy/podSecurity';
import { amountOf, formatAmount } from '../quota/budget';
import { measureUsage } from './measureUsage';

const inWords = (amounts: Record<string, string> = {}) =>
  Object.entries(amounts)
    .map(([key, amount]) => `${key} ${amount}`)
    .join(', ');

/** The quotas and LimitRanges that it has stay, and count beside Atoll's. */
async function previewLimits(
  client: KubeClient,
  namespace: string,
  { spec }: Pick<Project, 'spec'>,
  quota: Quota,
): Promise<string[]> {
  const quotas = (await client.list(builtinTypes.resourceQuota, { namespace })).items;
  const ranges = (await client.list(limitRangeType, { namespace })).items;
  const added = containerDefaults(quota, spec.policy?.containerDefaults, foreignDefaults(ranges));
  const isForeign = (object: KubeObject) => !ownerOf(object);
  const limits = inWords(added?.default);
  return [
    ...quotas
      .filter(isForeign)
      .map(
        each =>
          `Its ResourceQuota ${each.metadata.name} (${inWords(each.spec?.hard)}) stays, and the lower limit counts`,
      ),
    ...ranges.filter(isForeign).map(each => {
      const kept = foreignDefaults([each]).join(', ');
      return `Its LimitRange ${each.metadata.name} stays${kept && `, and goes on giving the defaults for ${kept}`}`;
    }),
    ...(added
      ? [
          `New containers that state none get the requests ${inWords(added.defaultRequest)}${limits && `, and the limits ${limits}`}`,
        ]
      : []),
  ];
}

export interface ImportPreview {
  findings: string[];
  used: Quota;
}

/** What would break in an existing namespace under a project's policy and this quota. It changes nothing. */
export async function previewImport(
  client: KubeClient,
  name: string,
  project: Pick<Project, 'spec'>,
  quota: Quota,
): Promise<ImportPreview> {
  const findings: string[] = [];
  const amounts: Quota = {};
  for (const [key, hard] of Object.entries(quota)) {
    const used = await measureUsage(client, name, key).catch((error: unknown) => {
      // The cluster does not have that kind.
      if (isKubeError(error, 404)) return 0n;
      throw error;
    });
    amounts[key] = formatAmount(key, used);
    if (used > amountOf(hard)) {
      findings.push(
        `It uses ${formatAmount(key, used)} ${key}, over the quota of ${hard}. What runs goes on, but nothing more can start`,
      );
    }
  }

  findings.push(...(await previewLimits(client, name, project, quota)));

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
  return { findings, used: amounts };
}
