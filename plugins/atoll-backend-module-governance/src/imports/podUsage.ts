import { Pod } from '@atoll/kube';
import { amountOf } from '../quota/budget';

type Container = NonNullable<Pod['spec']>['containers'][number];

const larger = (a: bigint, b: bigint) => (a > b ? a : b);

export const isRunning = ({ status }: Pod) =>
  status?.phase !== 'Succeeded' && status?.phase !== 'Failed';

/** What a ResourceQuota counts for a pod under a key such as `cpu` or `limits.memory`. */
export function podUsage({ spec }: Pod, key: string): bigint {
  const resource = key.replace(/^(requests|limits)\./, '');
  const side = key.startsWith('limits.') ? 'limits' : 'requests';
  const of = ({ resources }: Container) => amountOf(resources?.[side]?.[resource]);

  // Init containers run one by one, beside the sidecars that started before them.
  let sidecars = 0n;
  let peak = 0n;
  for (const container of spec?.initContainers ?? []) {
    peak = larger(peak, sidecars + of(container));
    if (container.restartPolicy === 'Always') sidecars += of(container);
  }
  const running = (spec?.containers ?? []).reduce(
    (sum, container) => sum + of(container),
    sidecars,
  );
  return larger(running, peak) + amountOf(spec?.overhead?.[resource]);
}
