import { compareMinors } from '@atoll/backstage-plugin-atoll-common';
import { KubeNode, KubeObject } from '@atoll/kube';

export interface DisruptionBudget extends KubeObject {
  spec?: { unhealthyPodEvictionPolicy?: string };
  status?: Partial<
    Record<'disruptionsAllowed' | 'expectedPods' | 'currentHealthy' | 'desiredHealthy', number>
  >;
}

const KUBELET_SKEW = 3;

/** @param metrics An API server's, which note each deprecated API that has been called since its start. */
export function removedApiRisks(metrics: string, version: string): string[] {
  const lines = [...metrics.matchAll(/^apiserver_requested_deprecated_apis\{(.*)\} 1$/gm)];
  const risks = lines.flatMap(([, labels = '']) => {
    const label = (name: string) => new RegExp(`\\b${name}="([^"]*)"`).exec(labels)?.[1];
    const removedIn = label('removed_release');
    if (!removedIn || compareMinors(version, removedIn) < 0) return [];
    const api = [label('group'), label('version')].filter(Boolean).join('/');
    return [
      `whatever still calls ${label('resource')} in ${api} breaks, since Kubernetes ${removedIn} removes that`,
    ];
  });
  return [...new Set(risks)];
}

export function drainRisks(budgets: DisruptionBudget[]): string[] {
  return budgets.flatMap(({ metadata, spec, status = {} }) => {
    const { disruptionsAllowed, expectedPods, currentHealthy = 0, desiredHealthy = 0 } = status;
    const evictsAll = !currentHealthy && spec?.unhealthyPodEvictionPolicy === 'AlwaysAllow';
    if (disruptionsAllowed || !expectedPods || evictsAll) return [];
    return `the drain stalls at the PodDisruptionBudget ${metadata.namespace}/${metadata.name}, which wants ${desiredHealthy} healthy pods and has ${currentHealthy}`;
  });
}

export function skewRisks(nodes: KubeNode[], version: string): string[] {
  return nodes.flatMap(({ metadata, status }) => {
    const kubelet = status?.nodeInfo?.kubeletVersion;
    return kubelet && compareMinors(version, kubelet) > KUBELET_SKEW
      ? `the kubelet ${kubelet} of ${metadata.name} falls more than ${KUBELET_SKEW} minor versions behind`
      : [];
  });
}
