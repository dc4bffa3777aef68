import { isReady, projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes, KubeClient } from '@atoll/kube';
import { Lab, Portal } from '../lab';
import { timeUntil } from './timeUntil';

const RUNS = 40;
const LEVEL = 'pod-security.kubernetes.io/enforce';
const project = 'bench';

export async function benchNamespaces(lab: Lab, portal: Portal): Promise<Record<string, number[]>> {
  const hub = await portal.client('admin');
  const clusters = [{ name: 'east' }, { name: 'west' }];
  await hub.apply(projectKind, {
    metadata: { name: project },
    spec: {
      owner: 'group:default/team-shop',
      clusters: clusters.map(each => ({ ...each, namespaceDefault: { pods: 10 } })),
    },
  });

  const east = new KubeClient(lab.cluster('east').connection);
  const made = [];
  const edited = [];
  const deleted = [];
  const unbound = [];
  const relabelled = [];
  for (let run = 0; run < RUNS; run++) {
    const metadata = { name: `bench-${run}`, project };
    made.push(
      await timeUntil(
        () => hub.create(projectNamespaceKind, { metadata, spec: { clusters } }),
        async () => isReady(await hub.get(projectNamespaceKind, metadata)),
      ),
    );
    const type = builtinTypes.resourceQuota;
    const quota = { ...type, metadata: { namespace: metadata.name, name: 'atoll' } };
    const isRestored = async () =>
      (await east.get(type, quota.metadata))?.spec?.hard?.pods === '10';
    const raise = { spec: { hard: { pods: '99' } } };
    edited.push(await timeUntil(() => east.mergePatch(quota, raise), isRestored));
    deleted.push(await timeUntil(() => east.delete(quota), isRestored));

    const binding = {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'RoleBinding',
      metadata: { namespace: metadata.name, name: 'atoll:admin:admin' },
    };
    unbound.push(
      await timeUntil(
        () => east.delete(binding),
        () => east.get(binding, binding.metadata),
      ),
    );
    const namespace = { ...builtinTypes.namespace, metadata: { name: metadata.name } };
    relabelled.push(
      await timeUntil(
        () => east.mergePatch(namespace, { metadata: { labels: { [LEVEL]: 'privileged' } } }),
        async () =>
          (await east.get(namespace, namespace.metadata))?.metadata.labels?.[LEVEL] === 'baseline',
      ),
    );
  }
  east.close();
  return {
    'Namespace requested, until ready on two clusters': made,
    'Quota edited, until restored': edited,
    'Quota deleted, until restored': deleted,
    'Binding deleted, until restored': unbound,
    'Pod Security label edited, until restored': relabelled,
  };
}
