import { exportRequestKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';

/** Runs a change of Atoll's own. Only a person asks again, so a rejection or revocation outlasts it. */
export async function keepDecision(
  name: ResourceName,
  resources: ResourceWriter,
  change: () => Promise<void>,
): Promise<void> {
  const before = await resources.get(exportRequestKind, name);
  await change();
  const generation = (await resources.get(exportRequestKind, name))?.metadata.generation;
  const decision = before?.status.decision;
  if (generation && decision?.generation === before?.metadata.generation && decision)
    await resources.patchStatus(exportRequestKind, name, { decision: { ...decision, generation } });
}
