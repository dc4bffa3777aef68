import { Manifest } from '@atoll/kube';

const NO_NODE = { 'atoll.dev/runs-nowhere': 'true' };

/** A stand-in for the DaemonSet by which a CNI is known. It has no pod. */
export const idleDaemonSet = (name: string): Manifest => ({
  ...{ apiVersion: 'apps/v1', kind: 'DaemonSet', metadata: { namespace: 'kube-system', name } },
  spec: {
    selector: { matchLabels: NO_NODE },
    template: {
      metadata: { labels: NO_NODE },
      spec: { nodeSelector: NO_NODE, containers: [{ name: 'none', image: 'none' }] },
    },
  },
});
