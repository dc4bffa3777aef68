import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ATOLLCTL, freePort, runAtollctl } from '../lab';
import { EXAMPLES } from '../../packages/cli/src/examples';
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
  [
    'apply -f -',
    SHOP.replace('owner:', 'members: []\n  ownr:'),
    'Standard input:6: Project shop: spec: Unrecognized key: "ownr". Did you mean "owner"?',
  ],
  [
    'apply -f -',
    SHOP.replace('20', '2O'),
    'Standard input:12: ProjectNamespace web: spec.clusters[0].quota.pods: ',
  ],
  ['apply -f -', SHOP.replace('Project\n', 'Projet\n'), 'Did you mean "Project"?'],
  [
    'apply -f -',
    SHOP.replace('20', `${'['.repeat(30)}${']'.repeat(30)}`),
    'Standard input:8: it is nested deeper than the limit of 32 levels',
  ],
  ['get widgets', '', 'no kind "widgets"'],
  ['get projectnamespace web', '', '-p PROJECT'],
  ['delete projectnamespace web -p shop', '', 'Add --yes'],
  ['approve nope -p shop', '', 'does not exist'],
])('%s is refused with its cause (%#)', async (line, input, cause) => {
  await expect(atollctl(line, input)).rejects.toMatchObject(refusal(cause));
});

test('a folder applies in any order, and an error names its file', async () => {
  const folder = join(platform.lab.dir, 'fleet');
  const [project, namespace] = SHOP.replaceAll('shop }', 'depot }')
    .replace('web', 'stock')
    .split('---\n');
  await mkdir(join(folder, 'teams'), { recursive: true });
  const files = {
    'a.yml': namespace,
    'empty.yaml': '# Nothing yet',
    'notes.md': 'kind: [',
    'teams/z.yaml': project.replace('east', 'eats'),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  await expect(atollctl(`apply -f ${folder}`)).rejects.toMatchObject(
    refusal('teams/z.yaml:6: Project depot: spec.clusters[0].name'),
  );
  await writeFile(join(folder, 'teams/z.yaml'), project);
  expect(await atollctl(`apply -f ${folder}`)).toBe(
    'projectnamespace/stock created\nproject/depot created',
  );
});

test('the whole fleet applies back unchanged, as printed and as exported', async () => {
  const exported = await atollctl('get all --export');
  expect(exported).not.toMatch(/status:|resourceVersion/);
  for (const text of [exported, await atollctl('get all -o yaml')])
    expect((await atollctl('apply -f -', text)).match(/ \w+$/gm)).toEqual(
      Array(5).fill(' unchanged'),
    );
});

test("get takes kubectl's -A, but not beside a project", async () => {
  expect(await atollctl('get projectnamespaces -A -o name')).toContain('web');
  await expect(atollctl('get projectnamespaces -A -p shop')).rejects.toThrow('cannot be used with');
});

test('get takes several names, and prints names alone', async () => {
  expect(await atollctl('get projects shop depot -o name')).toBe('project/shop\nproject/depot');
  expect(JSON.parse(await atollctl('get project/shop project/depot -o json')).items).toHaveLength(
    2,
  );
  await expect(atollctl('get projects shop nope')).rejects.toMatchObject(refusal('"nope"'));
});

test('describe shows conditions and history, and --watch prints each change', async () => {
  expect(await atollctl('describe ns/web -p shop')).toMatch(
    /Conditions:\n.*\n +Ready +True[^]*admin +create/,
  );
  const env = { ATOLL_URL: platform.hub.url, ATOLL_TOKEN: platform.hub.tokenOf('admin') };
  const watch = execa('node', [ATOLLCTL, 'get', 'namespaces', '-p', 'depot', '--watch'], {
    env,
    reject: false,
  });
  onTestFinished(() => void watch.kill());
  let printed = '';
  watch.stdout.on('data', chunk => (printed += chunk));
  await expect.poll(() => printed).toMatch(/^PROJECT +NAME +READY +REASON +CLUSTERS[^]*stock +yes/);
  await atollctl('delete namespace stock -p depot --yes');
  await expect.poll(() => printed).toMatch(/stock +no +Gone/);
  expect(printed.match(/PROJECT/g)).toHaveLength(1);
});

test("each command's help has an example", async () => {
  const commands = (await atollctl('--help'))
    .match(/(?<=^ {2})[a-z-]{3,}(?= )/gm)
    .filter(name => !/^(-|help)/.test(name));
  expect(Object.keys(EXAMPLES).sort()).toEqual(commands.sort());
  expect(await atollctl('get --help')).toContain('Examples:\n  atollctl get clusters');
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
