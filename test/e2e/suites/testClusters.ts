import {
  clusterKind,
  projectKind,
  projectNamespaceKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { beforeAll, expect, test } from 'vitest';
import { untilReady, webServer } from '../../lab';

/** It expects a firewall around `edge`. */
export function testClusters(shared) {
  const edge = { name: 'edge' };
  let demo, browser, admin;

  beforeAll(async () => {
    ({ demo, browser } = shared);
    admin = await demo.portal.client('admin');
  });

  const kubectl = (line, options) => demo.lab.cluster('edge').kubectl(line.split(' '), options);
  const reasonOf = async name => readyCondition(await admin.get(clusterKind, name)).reason;

  test('a cluster behind a firewall cannot be imported, and works through its connector', async () => {
    const { connection } = demo.lab.cluster('edge');
    await expect(admin.importCluster({ ...edge, connection }, { dryRun: true })).rejects.toThrow(
      'registered instead',
    );
    expect((await admin.get(clusterKind, edge)).status).toMatchObject({
      connection: { mode: 'registered' },
      nodes: { total: 1, ready: 1 },
      capacity: { pods: '110' },
      network: { podCidrs: [demo.lab.cluster('east').podCidr] },
    });

    await admin.apply(projectKind, {
      metadata: { name: 'kiosk' },
      spec: { owner: 'group:default/team-shop', clusters: [edge] },
    });
    const metadata = { name: 'kiosk-web', project: 'kiosk' };
    await admin.apply(projectNamespaceKind, { metadata, spec: { clusters: [edge] } });
    await untilReady(admin, projectNamespaceKind, metadata);
    await kubectl('apply -f-', { input: webServer('kiosk-web', 'till', 'Open'), user: 'owner' });
    await kubectl('rollout status deployment till -nkiosk-web');
  });

  test('the Kubernetes tab shows a member their pods, and an outsider nothing', async () => {
    await expect.poll(() => demo.entity('resource/default/ns.kiosk.kiosk-web')).toBeDefined();
    const page = await browser.signIn('owner');
    await page.goto('/catalog/default/resource/ns.kiosk.kiosk-web/kubernetes');
    await page.getByRole('button', { name: /^edge/ }).click();
    await page.getByRole('button', { name: /^till/ }).first().click();
    await page
      .getByText(/^till-/)
      .first()
      .waitFor();
    await page.close();

    const body = JSON.stringify({ entityRef: 'system:default/kiosk', auth: {} });
    const workloads = async user =>
      (
        await demo.call(user, '/kubernetes/resources/workloads/query', { method: 'POST', body })
      ).text();
    expect(await workloads('owner')).toContain('"name":"till-');
    expect(await workloads('outsider')).toBe('{"items":[]}');

    const pod = (await kubectl('get pods -nkiosk-web -oname')).replace('pod/', '');
    const throughPlugin = (user, path) =>
      demo.call(user, `/kubernetes/proxy/api/v1/namespaces/kiosk-web/${path}`, {
        headers: { 'backstage-kubernetes-cluster': 'edge' },
      });
    expect((await throughPlugin('owner', `pods/${pod}/log`)).status).toBe(200);
    expect((await throughPlugin('owner', 'secrets')).status).toBe(403);
    expect((await throughPlugin('outsider', `pods/${pod}/log`)).status).toBe(404);
  });

  test("a project can stand on the adopter's own entity, and leave it again", async () => {
    const tie = async entityRef => {
      const { metadata, spec } = await admin.get(projectKind, { name: 'kiosk' });
      await admin.apply(projectKind, { metadata, spec: { ...spec, entityRef } });
    };
    await tie('system:default/retail');
    await expect.poll(() => demo.entity('system/default/kiosk')).toBeUndefined();
    await expect
      .poll(() => demo.entity('system/default/retail'))
      .toMatchObject({
        metadata: { annotations: { 'atoll.dev/name': 'kiosk' } },
        relations: expect.arrayContaining([
          { type: 'dependsOn', targetRef: 'resource:default/edge' },
          { type: 'hasPart', targetRef: 'resource:default/ns.kiosk.kiosk-web' },
        ]),
      });
    await tie(undefined);
    await expect.poll(() => demo.entity('system/default/kiosk')).toBeDefined();
    await expect
      .poll(async () => (await demo.entity('system/default/retail')).relations)
      .toHaveLength(1);
  });

  test('a partitioned cluster is unreachable, its owner hears of it, and it comes back', async () => {
    await demo.lab.cluster('edge').partition();
    await expect.poll(() => reasonOf(edge)).toBe('Unreachable');
    expect((await admin.get(clusterKind, edge)).status.nodes.ready).toBe(1);
    await expect
      .poll(async () => (await demo.call('admin', '/notifications')).text())
      .toContain('Cluster edge is unreachable');
    await demo.lab.cluster('edge').heal();
    await expect.poll(() => reasonOf(edge)).toBe('Ready');
  });

  test("the portal's import shows its preflight", async () => {
    const south = await demo.lab.addCluster({ name: 'south', apiOnly: true });
    const page = await browser.signIn('admin');
    await page.goto('/atoll/clusters');
    await page.getByRole('button', { name: 'Import' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('south');
    await dialog.getByLabel('Kubeconfig').fill(south.kubeconfig('developer'));
    await dialog.getByRole('button', { name: 'Check' }).click();
    await dialog.getByText('bind clusterroles/cluster-admin').waitFor();
    await dialog.getByLabel('Kubeconfig').fill(south.kubeconfig());
    await dialog.getByRole('button', { name: 'Import' }).click();
    await page.getByRole('row', { name: 'south' }).getByText('Ready', { exact: true }).waitFor();
    await page.close();
  });

  test('a removed cluster keeps its workloads, and can register again from the portal', async () => {
    await demo.atollctl('admin', ['delete', 'cluster', 'edge', '--yes']);
    await expect.poll(() => kubectl('get pods -A'), { timeout: 120_000 }).not.toContain('atoll-');
    await expect.poll(() => kubectl('get namespaces')).not.toContain('atoll-connector');
    expect(await kubectl('get pods -nkiosk-web')).toContain('Running');

    const page = await browser.signIn('admin');
    await page.goto('/atoll/clusters');
    await page.getByRole('button', { name: 'Register' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('edge');
    await dialog.getByRole('button', { name: 'Make the command' }).click();
    await demo.lab.cluster('edge').shell(await dialog.locator('code').innerText());
    await dialog.getByText('Connected').waitFor({ timeout: 120_000 });
    expect(browser.pageErrors).toEqual([]);
    await page.close();
  });
}
