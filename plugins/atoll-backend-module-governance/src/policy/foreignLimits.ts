import { Quota } from '@atoll/backstage-plugin-atoll-common';
import { KubeObject, kubeType, ownerOf } from '@atoll/kube';

type Amounts = Partial<Record<'default' | 'defaultRequest' | 'min' | 'max', Quota>>;

export interface LimitRange extends KubeObject {
  spec?: { limits?: (Amounts & { type: string })[] };
}

export const limitRangeType = kubeType<LimitRange>('v1', 'LimitRange');

/**
 * The resources for which a LimitRange of someone else's gives containers a default. Kubernetes
 * picks among several ranges at random, so Atoll's must leave these out.
 */
export function foreignDefaults(ranges: LimitRange[]): string[] {
  const limits = ranges.filter(each => !ownerOf(each)).flatMap(each => each.spec?.limits ?? []);
  const resources = limits
    .filter(each => each.type === 'Container')
    .flatMap(each => Object.keys({ ...each.default, ...each.defaultRequest }));
  return [...new Set(resources)].sort();
}
