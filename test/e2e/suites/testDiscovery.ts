import { beforeAll, expect, test } from 'vitest';
import { Workloads } from '../../integration/mesh/Workloads';
import { webServer } from '../../lab';
import { createNamespace, exportService } from '../demo/exportService';

const NAME = 'web.twins.svc.clusterset.local';

export function testDiscovery(shared) {
  let demo, client;

  const kubectl = (cluster, line, input) =>
    demo.lab.cluster(cluster).kubectl(['-ntwins', ...line.split(' ')], { input });
  /** Who answers 30 connections. With two fair backends, one goes unseen once in 500 million. */
  async function answers() {
    const loop = `for n in $(seq 30); do curl -sS --max-time 2 ${NAME} || exit; done | sort -u`;
    return (await client('sh', '-c', loop)).split('\n');
  }

  beforeAll(async () => {
    ({ demo } = shared);
    await createNamespace(demo, 'twins', 'twins');
    for (const at of ['east', 'west'])
      await kubectl(at, 'apply -f-', webServer('twins', 'web', at));
    await exportService(demo, 'twins', {
      namespace: 'twins',
      service: 'web',
      clusters: ['east', 'west'],
    });
    client = await demo.shell('east', 'twins');
  });

  test('the ClusterSet IP carries traffic to both exporters, and cluster.local only to its own', async () => {
    await expect.poll(answers, { timeout: 180_000 }).toEqual(['east', 'west']);
    const local = 'for n in $(seq 30); do curl -sS web.twins.svc.cluster.local; done | sort -u';
    expect(await client('sh', '-c', local)).toBe('east');
  });

  test('its one entity shows endpoints, importers and a conflict in plain words', async () => {
    await kubectl('west', 'patch service web -p{"spec":{"internalTrafficPolicy":"Local"}}');
    await expect.poll(() => demo.entity('resource/default/svc.lab.twins.web')).toBeDefined();
    const page = await shared.browser.signIn('owner');
    await page.goto('/catalog/default/resource/svc.lab.twins.web');
    await page.getByText(/differs from .* in the internal traffic policy/).waitFor();
    await page.getByText('1 in east, 1 in west').waitFor();
    await page.locator('dt:text("Imported by") + dd:text-is("east, west")').waitFor();
    await kubectl('west', 'patch service web -p{"spec":{"internalTrafficPolicy":"Cluster"}}');
    await page.getByText('None', { exact: true }).waitFor();
    await page.close();
  });

  test('a headless service of 250 endpoints is truncated over UDP and whole over TCP', async () => {
    const west = new Workloads(demo.lab.cluster('west'), 'twins');
    await west.serve('many', { clusterIP: 'None' });
    await west.setEndpoints(
      'many',
      Array.from({ length: 250 }, (_, n) => west.address(60_000 + n)),
    );
    west.admin.close();
    await exportService(demo, 'twins', { namespace: 'twins', service: 'many', clusters: ['west'] });
    const dig = (...flags) => client('dig', ...flags, 'many.twins.svc.clusterset.local');
    await expect.poll(() => dig('+tcp')).toContain('ANSWER: 250');
    expect(await dig('+ignore', '+noedns')).toMatch(/flags:[a-z ]* tc/);
  });

  test('with the portal stopped, an export that prefers local endpoints falls back', async () => {
    await demo.portal.stop();
    await kubectl('east', 'annotate serviceexport web atoll.dev/prefer-local=true');
    await expect.poll(answers).toEqual(['east']);
    await kubectl('east', 'scale deployment web --replicas=0');
    await expect.poll(answers).toEqual(['west']);
  });

  test('with the portal stopped, a granted export is withdrawn and made again', async () => {
    const many = () => client('dig', '+tcp', 'many.twins.svc.clusterset.local');
    const serviceExport = await kubectl('west', 'get serviceexport many -ojson');
    await kubectl('west', 'delete serviceexport many');
    await expect.poll(many).toContain('NXDOMAIN');
    await kubectl('west', 'create -f-', serviceExport);
    await expect.poll(many).toContain('ANSWER: 250');
    await demo.portal.start();
  });

  test('with the global cluster stopped, DNS and traffic go on, and all catches up afterwards', async () => {
    const global = demo.lab.cluster('global');
    const backends = () =>
      kubectl(
        'east',
        'get endpointslices -lmulticluster.kubernetes.io/source-cluster=west,multicluster.kubernetes.io/service-name=web -ojsonpath={..addresses[*]}',
      );
    await global.stopApi();
    try {
      await kubectl('west', 'scale deployment web --replicas=2');
      await kubectl('west', 'rollout status deployment web');
      const discovery = [
        'get',
        'deployment',
        'atoll-discovery',
        '-natoll-mesh',
        '-ojsonpath={.status.readyReplicas}',
      ];
      await expect.poll(() => demo.lab.cluster('east').kubectl(discovery)).toBe('');
      expect(await answers()).toEqual(['west']);
    } finally {
      await global.startApi();
    }
    await expect.poll(async () => (await backends()).split(' ')).toHaveLength(2);
  });
}
