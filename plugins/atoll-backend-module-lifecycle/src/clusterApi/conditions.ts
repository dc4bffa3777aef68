import { KubeCondition } from '@atoll/kube';

/** Cluster API has no failed state. Only the reasons of its conditions tell a failure from a wait. */
export const isFailure = (condition?: KubeCondition) =>
  condition?.status !== 'True' && /Fail|Error/.test(condition?.reason ?? '');

/** Its messages are nested lists. */
export const wordsOf = (condition?: KubeCondition) =>
  condition?.message
    .replace(/^\* /, '')
    .replace(/\s*\n\s*(\* )?/g, '; ')
    .replaceAll(':;', ':') || undefined;
