import { KubeClient, KubeError, KubeMetadata, MANAGED_LABEL } from '@atoll/kube';

interface Resources {
  resources: { name: string; kind: string; namespaced: boolean; verbs: string[] }[];
}

/** What a cluster puts into every namespace. */
const GIVEN = ['ServiceAccount default', 'ConfigMap kube-root-ca.crt'];

async function search(client: KubeClient, namespace: string): Promise<string | undefined> {
  const { groups } = await client.request<{ groups: { versions: { groupVersion: string }[] }[] }>(
    'GET',
    '/apis',
  );
  const versions = groups.flatMap(group => group.versions.map(each => each.groupVersion));
  for (const api of ['/api/v1', ...versions.map(each => `/apis/${each}`)]) {
    const { resources } = await client.request<Resources>('GET', api);
    const kinds = resources.filter(
      ({ kind, namespaced, verbs }) =>
        namespaced && kind !== 'Event' && verbs.includes('list') && verbs.includes('delete'),
    );
    const found = await Promise.all(
      kinds.map(async ({ name, kind }) => {
        const { items } = await client.request<{ items: { metadata: KubeMetadata }[] | null }>(
          'GET',
          `${api}/namespaces/${namespace}/${name}`,
          { query: { labelSelector: `!${MANAGED_LABEL}`, limit: GIVEN.length } },
        );
        return (items ?? []).map(({ metadata }) => `${kind} ${metadata.name}`);
      }),
    );
    const other = found.flat().find(each => !GIVEN.includes(each));
    if (other) return other;
  }
  return undefined;
}

/** Names something in a namespace that is not Atoll's. It gives nothing only if there surely is none. */
export function findOthersObject(client: KubeClient, namespace: string) {
  return search(client, namespace).catch((error: unknown) => {
    if (error instanceof KubeError) return `objects that cannot be listed (${error.message})`;
    throw error;
  });
}
