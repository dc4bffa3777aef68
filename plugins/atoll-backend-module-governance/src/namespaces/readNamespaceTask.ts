import { PROJECT_LABEL, Quota } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, IMPORTABLE_ANNOTATION } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeObject, MANAGED_LABEL } from '@atoll/kube';
import { pickBy } from 'lodash';
import { QUOTA_NAME } from './namespaceObjects';

export interface NamespaceReport {
  /** With only the marks that say whose it is. Missing if there is none. */
  live?: Pick<KubeObject, 'metadata'>;
  /** As Atoll's quota there counts it. */
  used?: Quota;
}

/** Reports whose a namespace is on one cluster, and what it uses. */
export const readNamespaceTask: ClusterTask<{ name: string }, NamespaceReport> = {
  name: 'read-namespace',
  async run({ name }, context) {
    const [namespaces, quotas] = await Promise.all([
      context.watch(builtinTypes.namespace),
      context.watch(builtinTypes.resourceQuota, { labelSelector: MANAGED_LABEL }),
    ]);
    const found = namespaces.get({ name })?.metadata;
    const live = found && {
      metadata: {
        ...{ name, uid: found.uid, deletionTimestamp: found.deletionTimestamp },
        labels: pickBy(found.labels, (_, key) => key === PROJECT_LABEL),
        annotations: pickBy(found.annotations, (_, key) => key === IMPORTABLE_ANNOTATION),
      },
    };
    return {
      output: { live, used: quotas.get({ namespace: name, name: QUOTA_NAME })?.status?.used },
    };
  },
};
