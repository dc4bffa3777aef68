import { builtinTypes, isKubeError, KubeClient } from '@atoll/kube';

/**
 * Kubernetes lists its Service ranges from 1.33 on. An older one has one fixed range, and names
 * it when it refuses an address outside.
 */
export async function readServiceCidrs(
  client: KubeClient,
  known: string[] = [],
): Promise<string[]> {
  try {
    return (await client.list(builtinTypes.serviceCidr)).items.flatMap(each => each.spec.cidrs);
  } catch (error) {
    if (!isKubeError(error, 404)) throw error;
  }
  if (known.length) return known;
  const body = {
    metadata: { name: 'range-probe' },
    spec: { clusterIP: '192.0.2.1', ports: [{ port: 1 }] },
  };
  return client
    .request('POST', '/api/v1/namespaces/atoll-system/services', { query: { dryRun: 'All' }, body })
    .then(
      () => [],
      (error: unknown) =>
        (isKubeError(error, 422) && /valid IPs is ([\d./]+)/.exec(error.message)?.slice(1)) || [],
    );
}
