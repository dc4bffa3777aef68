import { mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  clusterKind,
  extensionInstallKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ATOLLCTL, ROOT } from '../lab';
import { openPlatform } from './hub/openPlatform';

const document = (kind, metadata, spec) =>
  stringify({ apiVersion: 'atoll.dev/v1alpha1', kind, metadata, spec });
const project = (name, pods = 50) =>
  document(
    'Project',
    { name },
    { owner: 'group:default/team-shop', clusters: [{ name: 'east', quota: { pods } }] },
  );
const namespace = (name, inProject = 'shop') =>
  document(
    'ProjectNamespace',
    { name, project: inProject },
    { clusters: [{ name: 'east', quota: { pods: 5 } }] },
  );
let platform, admin, fleet;

beforeAll(async () => {
  const source = { folder: join(import.meta.dirname, 'hub/probe-chart') };
  platform = await openPlatform(['east', 'west'], {
    atoll: { extensions: [{ name: 'probe', source }] },
  });
  admin = platform.hub.as('admin');
  fleet = join(platform.lab.dir, 'fleet');
});
afterAll(() => platform?.close());

async function holding(files, folder = fleet) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}
const envOf = user => ({ ATOLL_URL: platform.hub.url, ATOLL_TOKEN: platform.hub.tokenOf(user) });
const atollctl = (line, { user = 'admin', ...options } = {}) =>
  execa('node', [ATOLLCTL, ...line.split(' ')], { env: envOf(user), reject: false, ...options });
const withSource = (verb, { source = 'fleet', more = '', ...options } = {}) =>
  atollctl(`${verb} -f ${fleet} --prune --source ${source} ${more}`.trim(), options);
const outcome = (exitCode, stdout, stderr = '') => ({
  exitCode,
  stdout: expect.stringContaining(stdout),
  stderr: expect.stringContaining(stderr),
});
const liveNames = async kind =>
  (await admin.list(kind)).flatMap(({ metadata }) =>
    metadata.deletionTimestamp ? [] : metadata.name,
  );

test('diff shows what would be made or changed, exits by that, and changes nothing', async () => {
  await holding({
    'shop.yaml': project('shop'),
    'a.yaml': namespace('a'),
    'b.yaml': namespace('b'),
  });
  expect(await withSource('diff')).toMatchObject(
    outcome(1, '+++ projectnamespace/shop/a (created)'),
  );
  expect(await admin.list(projectKind)).toEqual([]);

  expect((await withSource('apply', { more: '--wait' })).exitCode).toBe(0);
  expect(await withSource('diff')).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  await writeFile(join(fleet, 'shop.yaml'), project('shop', 60));
  const { stdout, exitCode } = await withSource('diff');
  expect([exitCode, ...stdout.match(/^[-+].*/gm)]).toEqual([
    ...[1, '--- project/shop', '+++ project/shop (configured)'],
    ...['-        pods: "50"', '+        pods: "60"'],
  ]);
});

test.each([
  ['diff', 'required option'],
  ['diff -f /no/such/file', '/no/such/file'],
  ['diff -f - --prune', '--prune needs --source'],
  ['diff -f - --source Not_A_Name', 'source.name'],
  ['diff -f - --prnue', 'unknown option'],
])('%s exits with 2, and names the cause', async (line, cause) => {
  expect(await atollctl(line, { input: project('shop') })).toMatchObject(outcome(2, '', cause));
});

test.each([
  ['west', true],
  ['eats', false],
])('a namespace on %s is refused, with a budget request: %s', async (cluster, isOffered) => {
  const { stderr } = await atollctl('diff -f -', {
    input: namespace('c').replace('east', cluster),
  });
  expect(stderr).toContain(`is not on ${cluster}. Its clusters are: east`);
  expect(stderr.includes('kind: BudgetRequest')).toBe(isOffered);
});

test('a resource in two files is refused with both places, unless they agree', async () => {
  await holding({ 'a.yaml': project('shop', 60), 'b.yaml': project('shop') });
  expect(await atollctl(`diff -f ${fleet}`)).toMatchObject(
    outcome(2, '', `b.yaml:1: Project shop is also at ${fleet}/a.yaml:1`),
  );
  await holding({ 'a.yaml': project('shop'), 'b.yaml': project('shop') });
  expect((await atollctl(`apply -f ${fleet}`)).stdout).toBe('project/shop unchanged');
});

test('pruning releases a namespace with its data, and leaves what others made', async () => {
  await atollctl('apply -f -', { input: namespace('by-hand') });
  await atollctl('apply -f - --source other', { input: namespace('of-other') });
  await platform.lab.cluster('east').kubectl(['create', 'configmap', 'data', '-nb']);
  await holding({ 'shop.yaml': project('shop'), 'a.yaml': namespace('a') });

  expect(await withSource('diff')).toMatchObject(outcome(1, 'projectnamespace/shop/b (released)'));
  await atollctl(`apply -f ${fleet} --source fleet`);
  expect(await liveNames(projectNamespaceKind)).toContain('b');
  expect(await withSource('apply', { more: '--wait' })).toMatchObject(
    outcome(0, 'projectnamespace/b pruned: released'),
  );
  expect(await liveNames(projectNamespaceKind)).toEqual(['a', 'by-hand', 'of-other']);
  expect(await platform.read('east', 'configmap', 'data', '-nb')).toBeDefined();
  expect((await platform.read('east', 'namespace', 'b')).status.phase).toBe('Active');
});

test('a file behind a link or with a name in capitals has not gone, and a broken link is refused', async () => {
  const elsewhere = join(platform.lab.dir, 'elsewhere');
  await holding({ 'a.yaml': namespace('a') }, elsewhere);
  await holding({ 'SHOP.YAML': project('shop'), '.github/ci.yaml': 'on: push' });
  await symlink(elsewhere, join(fleet, 'team'));
  expect(await withSource('diff')).toMatchObject({ exitCode: 0, stdout: '' });
  await rm(elsewhere, { recursive: true });
  expect(await withSource('diff')).toMatchObject(outcome(2, '', join(fleet, 'team')));
});

test("a folder that is given another folder's source prunes nothing", async () => {
  await holding({ 'shop.yaml': project('shop'), 'a.yaml': namespace('a') });
  expect(await withSource('apply', { source: 'other', more: '--yes' })).toMatchObject(
    outcome(1, '', 'these files hold none of its resources'),
  );
  expect(await liveNames(projectNamespaceKind)).toContain('of-other');
});

test('a file that comes from another source is warned of, since that source would prune it', async () => {
  await writeFile(join(fleet, 'moved.yaml'), namespace('of-other'));
  expect(await withSource('apply')).toMatchObject(
    outcome(0, '', 'belongs to the source other, which prunes it'),
  );
});

test("a project is not pruned while it holds others' namespaces, and nothing else changes", async () => {
  await holding({ 'depot.yaml': project('depot') });
  expect(await withSource('apply', { more: '--yes --adopt' })).toMatchObject(
    outcome(1, '', 'is not being pruned: ProjectNamespace "by-hand"'),
  );
  expect(await liveNames(projectKind)).toEqual(['shop']);
  expect(await liveNames(projectNamespaceKind)).toContain('a');
});

test.each([
  ['an empty folder', {}],
  ['a folder of comments', { 'all.yaml': '# Nothing' }],
  ['a kustomization of nothing', { 'kustomization.yaml': 'resources: []' }],
])('%s prunes nothing', async (_, files) => {
  await holding(files);
  expect(await withSource('apply')).toMatchObject(outcome(1, '', fleet));
  await expect(
    admin.applySource({ items: [], source: { name: 'fleet', prune: true } }),
  ).rejects.toThrow('would prune everything');
  expect(await liveNames(projectKind)).toEqual(['shop']);
});

test('what was there before is pruned only once it has been adopted, and a cluster is released', async () => {
  const base = { 'shop.yaml': project('shop'), 'a.yaml': namespace('a') };
  const west = (await atollctl('get cluster west --export')).stdout;
  await holding({ ...base, 'west.yaml': west });
  expect(await withSource('apply')).toMatchObject(outcome(0, '', 'stays when its file goes'));
  await holding(base);
  expect((await withSource('diff')).exitCode).toBe(0);

  const chart = { cluster: 'west', extension: 'probe', namespace: 'probe' };
  const install = document('ExtensionInstall', { name: 'probe.west' }, chart);
  await holding({ ...base, 'west.yaml': west, 'probe.yaml': install });
  expect(await withSource('diff', { more: '--adopt' })).toMatchObject(
    outcome(1, '+  source: fleet'),
  );
  await withSource('apply', { more: '--adopt' });
  await holding(base);
  expect(await withSource('apply', { more: '--wait --yes' })).toMatchObject(
    outcome(0, 'probe.west pruned: released\ncluster/west pruned: released'),
  );
  expect(await liveNames(clusterKind)).toEqual(['east']);
});

test('pruning that uninstalls asks first, and a diff shows no secret', async () => {
  const base = { 'shop.yaml': project('shop'), 'a.yaml': namespace('a') };
  const spec = { cluster: 'east', extension: 'probe', namespace: 'probe' };
  const install = document(
    'ExtensionInstall',
    { name: 'probe.east' },
    {
      ...spec,
      secretValues: { password: 'swordfish' },
    },
  );
  await holding({ ...base, 'probe.yaml': install });
  const { stdout } = await withSource('diff');
  expect([stdout.includes('password'), stdout.includes('swordfish')]).toEqual([true, false]);
  expect((await withSource('apply')).exitCode).toBe(0);
  expect((await withSource('diff')).exitCode).toBe(0);

  await holding(base);
  expect(await withSource('apply')).toMatchObject(outcome(1, '', 'Add --yes'));
  expect(await liveNames(extensionInstallKind)).toEqual(['probe.east']);
  expect(await withSource('apply', { more: '--yes' })).toMatchObject(outcome(0, 'pruned: deleted'));
  expect(await liveNames(extensionInstallKind)).toEqual([]);
});

test("a team cannot join the platform's source, or have it adopt what they may not delete", async () => {
  await holding({ 'mine.yaml': namespace('mine') });
  expect(await withSource('apply', { user: 'owner' })).toMatchObject(
    outcome(1, '', 'choose another name'),
  );
  await holding({ 'shop.yaml': project('shop'), 'mine.yaml': namespace('mine') });
  const asTeam = { user: 'owner', source: 'team-shop', more: '--adopt' };
  expect(await withSource('apply', asTeam)).toMatchObject(outcome(0, 'mine created'));
  expect((await admin.get(projectKind, { name: 'shop' })).metadata.source).toBe('fleet');
});

test("nor does a platform admin prune a team's source of the same name", async () => {
  await holding({ 'other.yaml': project('other') });
  expect(await withSource('apply', { source: 'team-shop', more: '--yes' })).toMatchObject(
    outcome(1, '', 'was applied by user:default/owner'),
  );
  expect(await liveNames(projectNamespaceKind)).toContain('mine');
});

describe('a kustomization', () => {
  const request = of =>
    document(
      'BudgetRequest',
      { name: 'more', project: of },
      {
        clusters: [{ name: 'east', quota: { pods: 90 } }],
        reason: 'Growth',
      },
    );
  const team = (name, head = '') => ({
    [`${name}/kustomization.yaml`]: `${head}resources: [all.yaml]`,
    [`${name}/all.yaml`]: `${project(name)}---\n${request(name)}`,
  });
  const top = 'resources: [one, two]\nlabels: [{ pairs: { env: prod } }]';

  test('is built, with one name in two projects', async () => {
    const teams = { ...team('one', 'namespace: one\n'), ...team('two', 'namespace: two\n') };
    await holding({ ...teams, 'kustomization.yaml': top, 'unlisted.yaml': 'kind: [' });
    const { stdout } = await withSource('apply', { source: 'built' });
    expect(stdout.match(/budgetrequest\/more created/g)).toHaveLength(2);
    expect((await admin.get(projectKind, { name: 'two' })).metadata.labels).toEqual({
      env: 'prod',
    });
  });

  test.each([
    [{ ...team('one'), ...team('two'), 'kustomization.yaml': top }, 'its own "namespace:"'],
    [team('one'), 'has no kustomization of its own'],
    [{ 'kustomization.yaml': 'resources: [gone.yaml]' }, 'gone.yaml'],
  ])('that cannot be built names the cause (%#)', async (files, cause) => {
    await holding(files);
    expect(await withSource('diff', { source: 'built' })).toMatchObject(outcome(2, '', cause));
  });
});

describe('in a shell', () => {
  let bash;
  beforeAll(async () => {
    const bin = join(platform.lab.dir, 'bin');
    const scripts = { atollctl: `exec node ${ATOLLCTL} "$@"`, gh: 'cat comment.md' };
    await mkdir(bin);
    for (const [name, line] of Object.entries(scripts))
      await writeFile(join(bin, name), `#!/bin/sh\n${line}`, { mode: 0o755 });
    const env = { ...envOf('admin'), PATH: `${bin}:${process.env.PATH}` };
    bash = script => execa('bash', ['-ec', script], { env, cwd: platform.lab.dir });
  });

  test.each([
    ['di', ['diff', 'diagnose']],
    ['apply --pr', ['--prune']],
    ['get projectn', ['projectnamespace']],
    ['describe namespace -p shop b', ['by-hand']],
    ['get requests -p sh', ['shop']],
    ['get projects -o y', ['yaml']],
    ['get requests --project=sh', ['--project=shop']],
    ['get requests --project = sh', ['shop']],
    ['describe namespace --project = shop b', ['by-hand']],
    ['approve -p one budgetrequest/m', ['budgetrequest/more']],
    ['diagnose --from e', ['east']],
    ['apply -f sh', []],
  ])('"%s" is completed', async (line, expected) => {
    const { stdout } = await bash(`source <(atollctl completion bash)
      COMP_WORDS=(atollctl ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _atollctl; echo "\${COMPREPLY[@]}"`);
    expect(stdout.split(' ').filter(Boolean)).toEqual(expected);
  });

  // `gh` is a stand-in, which prints the comment.
  test("the guide's CI job comments the diff, applies it, and fails on a bad file", async () => {
    const { jobs } = parse(await readFile(join(ROOT, 'docs/examples/fleet-workflow.yaml'), 'utf8'));
    const run = async job => (await bash(jobs[job].steps.at(-1).run)).stdout;
    await holding({ 'shop.yaml': project('shop', 70), 'a.yaml': namespace('a') });
    expect(await run('diff')).toMatch(/^`{4,}diff\n--- project\/shop\n[^]*\+ +pods: "70"/m);
    await run('apply');
    expect(await run('diff')).toContain('Nothing changes');
    await writeFile(join(fleet, 'a.yaml'), 'kind: [');
    await expect(run('diff')).rejects.toMatchObject(outcome(2, 'a.yaml'));
  });
});
