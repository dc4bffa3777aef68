import { ExtensionInstall, readyCondition } from '@atoll/backstage-plugin-atoll-common';

const GRACE_MS = 20_000;

/**
 * How much longer agents that have worked may lack a pod before their set says so. Pods are replaced
 * in every drain, and the nodes' and the zone's own checks tell if calls suffer.
 */
export function graceLeftMs(install: ExtensionInstall, now: number): number {
  const { release, lastGood, observedGeneration } = install.status;
  const condition = readyCondition(install);
  const isUnchanged =
    observedGeneration === install.metadata.generation &&
    lastGood !== undefined &&
    lastGood.digest === release?.digest;
  if (!isUnchanged || condition?.reason !== 'Starting') return 0;
  return Math.max(Date.parse(condition.lastTransitionTime) + GRACE_MS - now, 0);
}
