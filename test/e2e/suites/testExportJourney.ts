import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { webServer } from '../../lab';
import { runTemplate } from '../demo/runTemplate';

export function testExportJourney(shared) {
  let demo, browser, admin, owner;

  beforeAll(async () => {
    ({ demo, browser } = shared);
    admin = await browser.signIn('admin');
    owner = await browser.signIn('owner');
  });

  afterAll(() => Promise.all([admin?.close(), owner?.close()]));

  const kubectl = (cluster, line, options) =>
    demo.lab.cluster(cluster).kubectl(line.split(' '), options);
  const curl = (client, name) => client('curl', '-sS', '--max-time', '3', name);
  const relationsOf = async ref =>
    (await demo.entity(ref))?.relations.map(({ type, targetRef }) => `${type} ${targetRef}`);

  /** The example's name resolves first, so the denial comes from Atoll's DNS and not a missing one. */
  async function expectNoSuchName(client, name) {
    await expect
      .poll(() => curl(client, 'hello.demo-web.svc.clusterset.local'), { timeout: 180_000 })
      .toBe('Hello from west');
    expect(await client('dig', name)).toContain('status: NXDOMAIN');
  }

  describe('in the portal', () => {
    const name = 'api.shop-web.svc.clusterset.local';
    let client;

    test('the catalog shows the clusters, where Helm has installed the agents', async () => {
      await admin.goto('/');
      for (const cluster of ['global', 'east', 'west']) {
        await admin.getByRole('link', { name: cluster, exact: true }).waitFor();
      }
      const releases = cluster => kubectl(cluster, 'get secrets -A -lowner=helm -oname');
      expect(await releases('global')).toContain('atoll-broker');
      expect(await releases('east')).toContain('atoll-mesh');
      expect(await kubectl('west', 'get pods -natoll-mesh')).toMatch(/atoll-gateway\S+ +1\/1/);
    });

    test('a template gives the new project a namespace on both clusters', async () => {
      await runTemplate(admin, 'atoll-new-project', {
        Name: 'shop',
        Owner: ['team-shop'],
        Clusters: ['east', 'west'],
        'Pod budget': '50',
      });
      await admin.getByRole('button', { name: 'Open the project' }).waitFor();
      await expect.poll(() => demo.entity('system/default/shop')).toBeDefined();

      await runTemplate(owner, 'atoll-new-namespace', {
        Project: ['shop'],
        Name: 'shop-web',
        Pods: '20',
      });
      await owner.getByRole('button', { name: 'Open the project' }).waitFor();
      for (const cluster of ['east', 'west']) {
        expect(await kubectl(cluster, 'get quota atoll -nshop-web -ojsonpath={.spec.hard}')).toBe(
          '{"pods":"20"}',
        );
        expect(await kubectl(cluster, 'get rolebindings -nshop-web -owide')).toContain('team-shop');
      }
    });

    test('a requested export has no name yet', async () => {
      const input = webServer('shop-web', 'api', 'The shop');
      await kubectl('west', 'apply -f-', { input, user: 'owner' });
      client = await demo.shell('east', 'shop-web');
      await runTemplate(owner, 'atoll-export-service', {
        Project: ['shop'],
        Namespace: ['shop-web'],
        Service: 'api',
        'Export from': ['west'],
        Reason: 'Checkout runs in east',
      });
      await owner.getByRole('button', { name: 'Follow the request' }).click();
      await owner
        .getByRole('row', { name: 'shop-web/api' })
        .getByText('Awaiting approval')
        .waitFor();
      expect(await owner.getByRole('button', { name: 'Approve' }).count()).toBe(0);
      await expectNoSuchName(client, name);
    });

    test('approved after a restart of the portal, a pod in east calls it through WireGuard', async () => {
      await demo.portal.stop();
      await demo.portal.start();
      await admin.goto('/atoll/requests');
      const card = admin.getByRole('region', { name: 'api.shop-web waits for your decision' });
      await card.getByText('west: 80/TCP to 8080 on pods with app=api').waitFor();
      await card.getByText('Every member of lab: east, west').waitFor();
      await card.getByRole('button', { name: 'Approve' }).click();
      await admin.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
      await owner.getByText(`Exported as ${name}`).waitFor();
      await expect.poll(() => curl(client, name)).toBe('The shop');

      expect(
        (await kubectl('global', 'get exportgrants -A -oname')).match(/shop\.api/g),
      ).toHaveLength(1);

      const received = async () => {
        const east = demo.lab.cluster('east');
        const counter = ['awk', '/atoll-wg:/ { print $2 }', '/proc/net/dev'];
        const counts = await Promise.all(east.nodes.map(node => east.exec(node.name, counter)));
        return counts.reduce((sum, count) => sum + Number(count), 0);
      };
      await kubectl('west', 'exec -nshop-web deploy/api -- truncate -s 1M /tmp/large');
      const before = await received();
      await client('curl', '-sSf', '-o/dev/null', `${name}/large`);
      expect((await received()) - before).toBeGreaterThan(2 ** 20);
    });

    test('the catalog relates them, before and after a restart of the portal', async () => {
      const service = 'resource/default/svc.lab.shop-web.api';
      const expected = {
        'system/default/shop': [
          'ownedBy group:default/team-shop',
          'dependsOn resource:default/east',
        ],
        'resource/default/ns.shop.shop-web': [
          'partOf system:default/shop',
          'dependsOn resource:default/west',
        ],
        [service]: [
          'partOf system:default/shop',
          'dependsOn resource:default/ns.shop.shop-web',
          'dependsOn resource:default/west',
        ],
      };
      const check = async () => {
        for (const [ref, relations] of Object.entries(expected)) {
          await expect.poll(() => relationsOf(ref)).toEqual(expect.arrayContaining(relations));
        }
      };
      await check();
      await demo.portal.stop();
      expect(await curl(client, name)).toBe('The shop');
      await demo.portal.start();
      await check();

      await owner.goto('/catalog/default/resource/svc.lab.shop-web.api');
      const card = owner.getByRole('region', { name: 'Atoll' });
      await card.getByText(name, { exact: true }).waitFor();
      await card.getByText('Exported from west', { exact: true }).waitFor();
      expect(await curl(client, name)).toBe('The shop');
      expect(browser.pageErrors).toEqual([]);
    });
  });

  test('the same job with atollctl', async () => {
    const name = 'stock.depot-web.svc.clusterset.local';
    const apply = (user, kind, metadata, spec) =>
      demo.atollctl(
        user,
        ['apply', '-f', '-', '--wait'],
        `apiVersion: atoll.dev/v1alpha1\nkind: ${kind}\nmetadata: ${metadata}\nspec: ${spec}`,
      );
    const both = 'clusters: [{ name: east }, { name: west }]';
    await apply(
      'admin',
      'Project',
      '{ name: depot }',
      `{ owner: group:default/team-shop, ${both} }`,
    );
    await apply('owner', 'ProjectNamespace', '{ name: depot-web, project: depot }', `{ ${both} }`);
    const input = webServer('depot-web', 'stock', 'The depot');
    await kubectl('west', 'apply -f-', { input, user: 'owner' });
    const client = await demo.shell('east', 'depot-web');

    const spec = '{ namespace: depot-web, service: stock, clusters: [west], reason: To count }';
    await apply('owner', 'ExportRequest', '{ name: stock, project: depot }', spec);
    await expectNoSuchName(client, name);
    await demo.atollctl('admin', ['approve', 'stock', '-p', 'depot', '--wait']);
    // The very first connection must work, though it may come before kube-proxy's rules.
    await expect.poll(() => client('dig', '+short', name), { interval: 1 }).toMatch(/^10\./);
    expect(
      await client(
        'curl',
        '-sS',
        '--max-time',
        '30',
        '--retry',
        '5',
        '--retry-connrefused',
        '--retry-max-time',
        '20',
        name,
      ),
    ).toBe('The depot');

    await demo.atollctl('owner', ['revoke', 'stock', '-p', 'depot']);
    await expect.poll(() => client('dig', name)).toContain('status: NXDOMAIN');
    await expect
      .poll(() => demo.entity('resource/default/svc.lab.depot-web.stock'))
      .toBeUndefined();
  });
}
