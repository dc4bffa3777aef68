import { expect, test } from 'vitest';
import { AtollClustersSupplier } from './AtollClustersSupplier';

const OWN = { name: 'mine', url: 'https://mine.example.com' };
const clustersWith = list =>
  new AtollClustersSupplier({
    atoll: { clientFor: () => ({ list }) },
    auth: { isPrincipal: () => true, getPluginRequestToken: async () => ({ token: 't' }) },
    discovery: { getBaseUrl: async () => 'http://localhost/api/atoll' },
    others: { getClusters: async () => [OWN] },
  }).getClusters({});

test.each([
  ['fails', () => Promise.reject(new Error('503'))],
  ['hangs', () => new Promise(() => {})],
])("the portal's own clusters are served while Atoll %s", async (_, list) => {
  expect(await clustersWith(list)).toEqual([OWN]);
});

test("Atoll's clusters are asked for no custom resources, and take no name of the portal's", async () => {
  const cluster = name => ({ metadata: { name }, status: { capabilities: ['projects'] } });
  expect(await clustersWith(async () => ['mine', 'east'].map(cluster))).toEqual([
    OWN,
    expect.objectContaining({ name: 'east', customResources: [] }),
  ]);
});
