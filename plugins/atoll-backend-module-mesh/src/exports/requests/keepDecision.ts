import { DecisionRecord, ResourceKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';

/** Runs a change of Atoll's own. Only a person asks again, so a rejection or revocation outlasts it. */
export async function keepDecision(
  kind: ResourceKind<unknown, { decision: DecisionRecord }>,
  name: ResourceName,
  resources: ResourceWriter,
  change: () => Promise<void>,
): Promise<void> {
  const before = await resources.get(kind, name);
  await change();
  const generation = (await resources.get(kind, name))?.metadata.generation;
  const decision = before?.status.decision;
  if (generation && decision?.generation === before?.metadata.generation && decision)
    await resources.patchStatus(kind, name, { decision: { ...decision, generation } });
}
