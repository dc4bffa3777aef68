import { ClusterSet, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { notReady, Readiness, ResourceReader } from '@atoll/backstage-plugin-atoll-node';

/** Why a set cannot admit some projects and not others, or nothing if it can. */
export function whyNoProjects({
  metadata,
  spec,
}: {
  metadata: { name: string };
  spec: ClusterSet['spec'];
}) {
  const set = `cluster set "${metadata.name}"`;
  if (spec.network === 'flat')
    return `${set} is flat: every pod reaches every other, so it cannot admit only some projects. That needs network: exports-only`;
  if (spec.exports === 'open')
    return `${set} is open: it has no grants, so it cannot admit only some projects. That needs exports: approval`;
  return undefined;
}

/** Names those of these members whose agents must be upgraded before a grant for named projects works there. */
export async function awaitedUpgrade(
  name: string,
  clusters: string[],
  resources: ResourceReader,
): Promise<Readiness | undefined> {
  const old = (await resources.get(clusterSetKind, { name }))?.status.members
    ?.filter(member => member.predatesProjects && clusters.includes(member.name))
    .map(member => member.name);
  if (!old?.length) return undefined;
  return notReady(
    'AgentsTooOld',
    `The agents on ${old.join(', ')} are too old to tell projects apart, so no call gets through there. A platform admin upgrades them with "atollctl upgrade --set ${name}"`,
  );
}

/** Whom a change of an export's projects cuts off. */
export function describeNarrowing(
  { projects: before }: { projects?: string[] },
  { projects: after }: { projects?: string[] },
): string | undefined {
  const lost = before
    ? before.filter(each => !after?.includes(each)).join(', ')
    : 'every team that it does not name';
  if (!after || !lost) return undefined;
  return `The export stops admitting ${lost} at once, and taking that back needs a new approval. "atollctl describe" shows who calls`;
}
