import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openBrowser } from '../e2e/demo/openBrowser';
import { freePort, ROOT } from '../lab';
import { startBackend } from './startBackend';
import { writeDynamicPortal } from './writeDynamicPortal';

const CONFIG = {
  atoll: {
    encryptionKeys: ['a key that only this test ever uses'],
    access: { admins: ['group:default/platform'] },
    agentImage: 'registry.example.com/atoll-agent:0.2.0',
  },
};
let dir, url, backend, browser;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'atoll-dynamic-'));
  url = await writeDynamicPortal(dir, await freePort(), CONFIG);
  const env = { NODE_ENV: undefined, YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' };
  const shell = (script, cwd) => execa('sh', ['-ec', script], { cwd, env });
  await Promise.all([
    shell(`npm run dynamic -- ${dir}/dynamic-plugins`, ROOT),
    shell(
      'yarn install; cd packages/app; ../../node_modules/.bin/backstage-cli package build',
      dir,
    ),
  ]);
  backend = startBackend(dir, url, env);
  await backend.ready;
  browser = await openBrowser(url);
});
afterAll(async () => {
  await browser?.close();
  await backend?.stop();
  if (dir) await rm(dir, { recursive: true, force: true });
});

test("Backstage's loader starts the hub and its modules, with the portal's own libraries", async () => {
  const { backstageIdentity } = await (await fetch(`${url}/api/auth/guest/refresh`)).json();
  const headers = { authorization: `Bearer ${backstageIdentity.token}` };
  const read = async path => (await fetch(`${url}/api/${path}`, { headers })).text();
  expect(await read('atoll/v1alpha1/kinds')).toMatch(/(?=.*"Project")(?=.*"ClusterSet")/);
  expect(await read('atoll/v1alpha1/resources/extensions')).toContain('atoll-mesh');
  await expect.poll(() => read('catalog/entities')).toContain('atoll-new-namespace');
  expect(await readdir(join(dir, 'dynamic-plugins/atoll-backend/node_modules'))).not.toContain(
    '@backstage',
  );
});

test('the pages load as a remote, and talk to that hub', async () => {
  const page = await browser.open();
  await page.goto('/atoll');
  await page.getByRole('button', { name: 'Enter' }).click();
  await page.getByRole('button', { name: 'Import a cluster' }).waitFor();
  await page.getByRole('tab', { name: 'Extensions' }).click();
  await page.waitForURL('**/atoll/extensions');
  await page.getByText('atoll-mesh').first().waitFor();
  expect(browser.pageErrors).toEqual([]);
});
