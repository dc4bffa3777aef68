import { builtinTypes, KubeClient, WatchCache } from '@atoll/kube';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openApiOnlyLab } from './openApiOnlyLab';

let discard, cluster, client;

beforeAll(async () => {
  const opened = await openApiOnlyLab();
  ({ discard } = opened);
  cluster = await opened.lab.addCluster({ name: 'east', nodes: [] });
  client = new KubeClient(cluster.connection);
});
afterAll(async () => {
  client?.close();
  await discard?.();
});

const configMap = name => ({
  ...builtinTypes.configMap,
  metadata: { namespace: 'default', name, labels: { test: 'yes' } },
});

test('it pages, keeps its contents through an outage, and catches up afterwards', async () => {
  const names = Array.from({ length: 520 }, (_, n) => `map-${n}`);
  for (const name of names) await client.create(configMap(name));
  const cache = new WatchCache(client, builtinTypes.configMap, { labelSelector: 'test' });
  try {
    await expect.poll(() => cache.synced).toBe(true);
    expect(cache.items()).toHaveLength(520);

    await cluster.stopApi();
    await expect.poll(() => cache.failure?.message).toContain('Cannot reach');
    expect(cache.items()).toHaveLength(520);

    await cluster.startApi();
    await client.delete(configMap('map-0'));
    await expect.poll(() => [cache.items().length, cache.failure]).toEqual([519, undefined]);
  } finally {
    cache.stop();
  }
});
