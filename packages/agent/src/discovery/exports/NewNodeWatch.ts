import { builtinTypes, isSame, KubeObject, Pod } from '@atoll/kube';
import { ClusterContext } from '../../runtime/Agent';
import { CacheGroup } from '../../runtime/CacheGroup';

/** A DaemonSet makes a new node's pod within this time. A later pod finds the routes of the one before. */
const FIRST_POD_MS = 60_000;
/** A kubelet first reports a pod as not ready when it starts it. */
const FIRST_REPORT_MS = 2_000;

const timeOf = (time?: string | Date) => new Date(time ?? NaN).getTime();

function wasNeverReady({ status }: Pod): boolean {
  const ready = status?.conditions?.find(each => each.type === 'Ready');
  if (!ready) return true;
  const changedAfterMs = timeOf(ready.lastTransitionTime) - timeOf(status?.startTime);
  return ready.status !== 'True' && changedAfterMs <= FIRST_REPORT_MS;
}

/** The nodes whose first route agent has not been ready yet. Their pods cannot answer another member. */
export function unroutedNodes(agents: Pod[], nodeOf: (name: string) => KubeObject | undefined) {
  return agents.filter(wasNeverReady).flatMap(({ metadata, spec }) => {
    const node = nodeOf(spec?.nodeName ?? '')?.metadata;
    const madeAfterMs = timeOf(metadata.creationTimestamp) - timeOf(node?.creationTimestamp);
    return node && madeAfterMs <= FIRST_POD_MS ? node.name : [];
  });
}

function trim({ apiVersion, kind, metadata, spec, status }: Pod): Pod {
  const { namespace, name, resourceVersion, creationTimestamp } = metadata;
  return {
    ...{ apiVersion, kind, metadata: { namespace, name, resourceVersion, creationTimestamp } },
    spec: { nodeName: spec?.nodeName, containers: [] },
    status: {
      startTime: status?.startTime,
      conditions: status?.conditions?.filter(each => each.type === 'Ready'),
    },
  };
}

/** Kubernetes runs pods on a new node before the route agent's image is there. */
export class NewNodeWatch {
  unrouted: ReadonlySet<string> = new Set();
  readonly #listeners = new Set<() => void>();

  constructor({ local, namespace }: ClusterContext, caches: CacheGroup) {
    const labelSelector = 'app.kubernetes.io/component=route-agent';
    const agents = caches.watch(local, builtinTypes.pod, { namespace, labelSelector, trim });
    const nodes = caches.watch(local, builtinTypes.node, { metadataOnly: true });
    const update = () => {
      const names = unroutedNodes(agents.items(), name => nodes.get({ name })).sort();
      if (isSame(names, [...this.unrouted])) return;
      this.unrouted = new Set(names);
      for (const listener of this.#listeners) listener();
    };
    agents.onChange(update);
    nodes.onChange(update);
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }
}
