import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT, TOOLBOX_IMAGE, untilReady, webServer } from '../../lab';
import { runTemplate } from '../demo/runTemplate';

/** It expects the example project as it is seeded. */
export function testGovernance(shared) {
  let demo, browser, admin, owner;

  beforeAll(async () => {
    ({ demo, browser } = shared);
    admin = await demo.portal.client('admin');
    owner = await browser.signIn('owner');
  });

  const kubectl = (cluster, line, options) =>
    demo.lab.cluster(cluster).kubectl(line.split(' '), options);

  async function makeNamespace(name, clusters) {
    const metadata = { name, project: 'demo' };
    await admin.apply(projectNamespaceKind, { metadata, spec: { clusters } });
    await untilReady(admin, projectNamespaceKind, metadata);
  }

  test("with the page's kubeconfig a developer runs ordinary pods, until the quota bites", async () => {
    await makeNamespace('small', [
      { name: 'east', quota: { pods: 2, 'requests.memory': '300Mi' } },
    ]);
    await expect.poll(() => demo.entity('resource/default/ns.demo.small')).toBeDefined();
    const page = await browser.signIn('developer');
    await page.goto('/catalog/default/resource/ns.demo.small');
    await page.getByRole('button', { name: 'Kubeconfig' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download' }).click(),
    ]);
    const path = join(demo.lab.dir, download.suggestedFilename());
    await download.saveAs(path);

    // The token takes the place of the login program.
    const { token } = demo.lab.cluster('east').connectionOf('developer');
    expect(await readFile(path, 'utf8')).not.toContain(token);
    const asDeveloper = line =>
      execa('kubectl', [`--kubeconfig=${path}`, `--token=${token}`, ...line.split(' ')]);
    const run = (name, more = '') => asDeveloper(`run ${name} --image=${TOOLBOX_IMAGE}${more}`);
    await expect(run('root', ' --privileged')).rejects.toThrow('violates PodSecurity "baseline');
    await expect(run('elsewhere', ' -ndefault')).rejects.toThrow('Forbidden');
    await expect.poll(() => run('one')).toBeDefined();
    await run('two');
    await asDeveloper('wait --for=condition=Ready pod/one pod/two --timeout=120s');
    await expect(run('three')).rejects.toThrow('exceeded quota');
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByText('256Mi of 300Mi used').waitFor();
    await page.close();
  });

  test('a ServiceExport made with kubectl waits for its request, and then fits a full Service quota', async () => {
    await makeNamespace('tight', [{ name: 'east', quota: { services: 0 } }, { name: 'west' }]);
    const client = await demo.shell('east', 'tight');
    const serviceExport = {
      apiVersion: 'multicluster.x-k8s.io/v1alpha1',
      kind: 'ServiceExport',
      metadata: { namespace: 'tight', name: 'api' },
    };
    for (const input of [webServer('tight', 'api', 'It fits'), JSON.stringify(serviceExport)]) {
      await kubectl('west', 'apply -f-', { input, user: 'developer' });
    }
    await expect
      .poll(() => kubectl('west', 'get serviceexport api -ntight -ojson'))
      .toContain('needs an approved export request');

    await owner.goto('/atoll/requests');
    const row = owner.getByRole('row', { name: 'tight/api' });
    await row.getByRole('button', { name: 'Submit' }).click();
    await owner.getByRole('dialog').getByLabel('Reason').fill('East needs it');
    await owner.getByRole('dialog').getByRole('button', { name: 'Submit' }).click();
    await row.getByText('Awaiting approval').waitFor();
    await expect
      .poll(async () => (await demo.call('admin', '/notifications')).text())
      .toContain('tight/api awaits your approval');
    await demo.atollctl('admin', ['approve', 'api', '-p', 'demo', '--wait']);

    await expect
      .poll(() => client('curl', '-sS', '-m3', 'api.tight.svc.clusterset.local'), {
        timeout: 180_000,
      })
      .toBe('It fits');
    await expect(
      kubectl('east', 'create service clusterip own --tcp=80 -ntight', { user: 'developer' }),
    ).rejects.toThrow('exceeded quota');

    await makeNamespace('tight', [{ name: 'west' }]);
    await expect(kubectl('east', `run more --image=${TOOLBOX_IMAGE} -ntight`)).rejects.toThrow(
      'exceeded quota',
    );
    expect(await kubectl('east', 'get serviceimports,pods -ntight -oname')).toMatch(
      /serviceimport.*api\npod\/client/,
    );
  });

  test('whoever revokes sees the Components that depend on the service', async () => {
    await expect
      .poll(() => demo.atollctl('admin', ['revoke', 'hello', '-p', 'demo', '--dry-run']))
      .toContain('component:default/storefront');
    await owner.goto('/atoll/requests');
    await owner
      .getByRole('row', { name: 'demo-web/hello' })
      .getByRole('button', { name: 'Revoke' })
      .click();
    await owner.getByRole('dialog').getByText('component:default/storefront').waitFor();
  });

  test('pickers offer only what the person may use, with the quota that is left', async () => {
    await admin.apply(projectKind, {
      metadata: { name: 'bank' },
      spec: { owner: 'group:default/platform', clusters: [{ name: 'edge' }] },
    });
    await owner.goto('/create/templates/default/atoll-new-namespace');
    await owner.getByText('west: requests.memory 2Gi, pods 10 left').waitFor();
    await owner.getByLabel('Project').and(owner.locator('button')).click();
    expect(await owner.getByRole('option').allInnerTexts()).toEqual(['demo']);

    const outsider = await browser.signIn('outsider');
    await outsider.goto('/create/templates/default/atoll-new-namespace');
    await outsider.getByText('You are an admin of no project').waitFor();
  });

  test('a template imports an offered namespace, which is then enforced', async () => {
    await kubectl('west', 'create namespace legacy');
    await kubectl('west', 'annotate namespace legacy atoll.dev/importable-by=demo');
    await kubectl('west', `run old --image=${TOOLBOX_IMAGE} --privileged -nlegacy`);
    await runTemplate(owner, 'atoll-import-namespace', { Namespace: ['legacy'] });
    await owner.getByText('old: privileged').first().waitFor();
    expect(await kubectl('west', 'get resourcequotas -nlegacy')).toBe('');

    await owner.getByRole('button', { name: 'Open the project' }).click();
    await owner.getByRole('link', { name: 'legacy' }).click();
    await owner.getByRole('button', { name: 'Enforce' }).click();
    await owner.getByRole('dialog').getByRole('button', { name: 'Enforce' }).click();
    await expect
      .poll(() => kubectl('west', 'get pods -nlegacy', { user: 'developer' }))
      .toContain('old');
    expect(browser.pageErrors).toEqual([]);
  });

  test('an action runs as the person who started it, and its dry run makes nothing', async () => {
    const file = join(ROOT, 'plugins/scaffolder-backend-module-atoll/templates/new-namespace.yaml');
    const values = {
      project: 'demo',
      name: 'tried',
      clusters: ['west'],
      labels: { 'cost-centre': '4711' },
    };
    const body = JSON.stringify({
      template: parse(await readFile(file, 'utf8')),
      values,
      directoryContents: [],
    });
    const dryRun = async user =>
      (await demo.call(user, '/scaffolder/v2/dry-run', { method: 'POST', body })).text();
    expect(await dryRun('owner')).toContain('Accepted in a dry run');
    expect(await dryRun('developer')).toContain('Only admins of project');
    await expect(admin.get(projectNamespaceKind, values)).rejects.toThrow('does not exist');
  });
}
