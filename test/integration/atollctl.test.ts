import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort, runAtollctl } from '../lab';
import { openPlatform } from './hub/openPlatform';

const SHOP = `apiVersion: atoll.dev/v1alpha1
kind: Project
metadata: { name: shop }
spec:
  owner: group:default/team-shop
  clusters: [{ name: east, quota: { pods: 50 } }]
---
apiVersion: atoll.dev/v1alpha1
kind: ProjectNamespace
metadata: { name: web, project: shop }
spec:
  clusters: [{ name: east, quota: { pods: 20 } }]
`;
let platform;

beforeAll(async () => {
  platform = await openPlatform([], { spare: ['east'] });
});
afterAll(() => platform?.close());

const atollctl = (...args) => platform.hub.atollctl(...args);
const refusal = cause => ({ exitCode: 1, stdout: '', stderr: expect.stringContaining(cause) });

test('import takes a kubeconfig as Windows saves it', async () => {
  const path = join(platform.lab.dir, 'saved.kubeconfig');
  const text = platform.lab.cluster('east').kubeconfig();
  await writeFile(path, `\uFEFF# Mine\n${text}`.replaceAll('\n', '\r\n'));
  await expect(atollctl(`import east --kubeconfig ${path} --context nope`)).rejects.toMatchObject(
    refusal('Its contexts are: east'),
  );
  expect(await atollctl(`import east --kubeconfig ${path} --wait`)).toContain('east is ready');
});

test('apply checks, creates, and then finds nothing to change', async () => {
  expect(await atollctl('apply -f - --dry-run', SHOP)).toContain('project/shop created (dry run)');
  expect(JSON.parse(await atollctl('get projects -o json'))).toEqual({ items: [] });
  expect(await atollctl('apply -f - --wait', SHOP)).toContain('projectnamespace/web is ready');

  const untidy = `\uFEFF---\n# A comment\n${SHOP}---\n`.replaceAll('\n', '\r\n');
  expect(await atollctl('apply -f -', untidy)).not.toMatch(/created|configured/);
  const printed = await atollctl('get projectnamespace -p shop -o yaml');
  expect(await atollctl('apply -f -', printed)).toBe('projectnamespace/web unchanged');
});

test.each([
  ['apply -f -', SHOP.replace('20', '51'), 'asked for 51 pods on east'],
  ['apply -f -', 'kind: [', 'line 1'],
  ['apply -f -', '# Nothing', 'it holds no resources'],
  ['apply -f /no/such/file', '', '/no/such/file'],
  ['get widgets', '', 'no kind "widgets"'],
  ['get projectnamespace web', '', '-p PROJECT'],
  ['delete projectnamespace web -p shop', '', 'Add --yes'],
  ['approve nope -p shop', '', 'does not exist'],
])('%s is refused with its cause (%#)', async (line, input, cause) => {
  await expect(atollctl(line, input)).rejects.toMatchObject(refusal(cause));
});

test('a hub that is away, and a missing role, are named', async () => {
  const away = { url: `http://127.0.0.1:${await freePort()}`, token: 'x' };
  await expect(runAtollctl(away, ['get', 'projects'])).rejects.toMatchObject(
    refusal('Cannot reach the hub'),
  );
  await expect(atollctl('get project shop', '', 'outsider')).rejects.toMatchObject(
    refusal('has no role'),
  );
});

test('delete waits until the namespace is gone', async () => {
  await atollctl('delete projectnamespace web -p shop --yes --wait', '', 'owner');
  expect(await platform.read('east', 'namespace', 'web')).toBeUndefined();
  expect(await atollctl('history projectnamespace web -p shop')).toMatch(/owner +delete/);
});
