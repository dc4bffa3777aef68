import {
  extensionInstallKind,
  formerClusterKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { untilReady, waitFor, webServer } from '../lab';
import { mayReadSecrets } from './hub/clusterRules';
import { clusterSet, exportRequest, extensionInstall, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { probeModule } from './hub/probeModule';

const KIM = 'user:default/kim';
const BOTH = [{ name: 'east' }, { name: 'west' }];
const withKim = name => project(name, { clusters: BOTH, members: [{ ref: KIM, role: 'admin' }] });
let platform, hub, admin;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east', 'west'], { features: [probeModule] });
  ({ hub } = platform);
  admin = hub.as('admin');
  await admin.applyAll([withKim('shop'), clusterSet('lab', { clusters: ['east', 'west'] })]);
});
afterAll(() => platform?.close());

const kubectl = (line, cluster = 'east', options) =>
  platform.lab.cluster(cluster).kubectl(line.split(' '), options);
const kimReads = (name, cluster = 'east') =>
  mayReadSecrets(platform.lab.cluster(cluster), KIM, name);

async function make(document) {
  await admin.applyAll([document]);
  await untilReady(admin, projectNamespaceKind, document.metadata);
}

const kimBindsHerself = (name, cluster = 'east') =>
  waitFor("Kim's role", () =>
    kubectl(
      `create rolebinding mine --clusterrole=admin --user=${KIM} --serviceaccount=${name}:robot -n${name} --as=${KIM}`,
      cluster,
    ),
  );

describe("a member's own binding ends", () => {
  test.each([
    ['the cluster is dropped', 'one', () => admin.applyAll([namespace('one', 'one', [BOTH[1]])])],
    [
      'the namespace is released',
      'two',
      () => hub.atollctl('delete namespace two -p two --release'),
    ],
    ['the project is deleted', 'three', () => hub.atollctl('delete project three')],
  ])('when %s', async (_, name, letGo) => {
    await admin.applyAll([withKim(name)]);
    await make(namespace(name, name, BOTH));
    await kimBindsHerself(name);
    await letGo();
    await expect.poll(() => kimReads(name)).toBe(false);
    expect(await platform.read('east', 'rolebinding', 'mine', `-n${name}`)).toMatchObject({
      subjects: [{ name: 'robot' }],
    });
    await expect
      .poll(() => hub.atollctl(`history namespace ${name} -p ${name}`))
      .toContain(`Took User ${KIM} out of RoleBinding ${name}/mine on east`);
  });

  test('and what was bound before an import stays', async () => {
    await kubectl('create namespace legacy');
    await kubectl(`create rolebinding old --clusterrole=view --user=${KIM} -nlegacy`);
    const old = await platform.read('east', 'rolebinding', 'old', '-nlegacy');
    await expect
      .poll(() => Date.now() - Date.parse(old.metadata.creationTimestamp))
      .toBeGreaterThan(1000);
    await make(namespace('shop', 'legacy', [{ name: 'east', import: true }]));
    await kimBindsHerself('legacy');
    await hub.atollctl('delete namespace legacy -p shop --release --wait');
    await expect.poll(() => kimReads('legacy')).toBe(false);
    expect(await platform.read('east', 'rolebinding', 'old', '-nlegacy')).toEqual(old);
  });
});

describe('a dry run', () => {
  test('says what dropping a cluster does', async () => {
    await make(namespace('shop', 'tools', [{ name: 'east', quota: { secrets: 9 } }, BOTH[1]]));
    expect(await admin.applyAll([namespace('shop', 'tools')], { dryRun: true })).toMatchObject([
      { warnings: [expect.stringMatching(/^west: .*access ends.*add the cluster again/)] },
    ]);
  });

  test("names where a namespace's data is, and a chart in it stops the deletion", async () => {
    const spec = { extension: 'probe', cluster: 'east', namespace: 'tools', values: { text: 'a' } };
    await admin.applyAll([extensionInstall('probe', spec)]);
    await untilReady(admin, extensionInstallKind, { name: 'probe' });
    const tools = { name: 'tools', project: 'shop' };
    const preview = () => admin.delete(projectNamespaceKind, tools, { dryRun: true });
    await expect(preview()).rejects.toThrow('ExtensionInstall "probe" is installed in it');
    await expect(
      admin.delete(projectKind, { name: 'shop' }, { cascade: true, confirm: 'shop' }),
    ).rejects.toThrow('ExtensionInstall "probe" is installed in it');
    await hub.atollctl('delete extensioninstall probe --release --wait');
    await expect
      .poll(async () => (await preview()).warning)
      .toMatch(/on east \(in use: secrets 1\), west$/);
  });
});

describe('an import-only namespace', () => {
  const api = () => exportRequest('shop', 'api', { namespace: 'web', clusters: ['west'] });
  const onEast = () => platform.read('east', 'namespace', 'web');
  const web = { name: 'web', project: 'shop' };

  test('comes with an open set, which needs a confirmation', async () => {
    const open = [clusterSet('lab', { clusters: ['east', 'west'], exports: 'open' })];
    await expect(admin.applyAll(open)).rejects.toThrow('one that nobody has approved');
    await admin.applyAll(open, { confirm: 'lab' });
    await make(namespace('shop', 'web', [BOTH[1]]));
    await kubectl('apply -f-', 'west', { input: webServer('web', 'api', 'hi') });
    await admin.applyAll([api()]);
    await expect.poll(() => platform.read('east', 'quota', 'atoll', '-nweb')).toBeDefined();
  });

  test('outlasts its export when someone has put something into it', async () => {
    await kubectl('create secret generic theirs --from-literal=a=b -nweb');
    await hub.atollctl('delete request api -p shop --wait');
    await expect
      .poll(() => hub.atollctl('history namespace web -p shop'))
      .toContain('Left Namespace web on east, since it holds Secret theirs');
    await expect.poll(() => platform.read('east', 'quota', 'atoll', '-nweb')).toBeUndefined();
    expect((await onEast()).status.phase).toBe('Active');
    expect(await kubectl('get secrets -oname -nweb')).toBe('secret/theirs');
  });

  test('then takes the next export as it is', async () => {
    const before = await onEast();
    await admin.applyAll([api()]);
    await expect.poll(() => platform.read('west', 'serviceexport', 'api', '-nweb')).toBeDefined();
    await untilReady(admin, projectNamespaceKind, web);
    await hub.atollctl('delete namespace web -p shop --yes --wait');
    expect(await onEast()).toEqual(before);
  });
});

test('a member who is removed while their cluster is off does not keep access by its removal', async () => {
  const west = platform.lab.cluster('west');
  await make(namespace('shop', 'late', BOTH));
  await kimBindsHerself('late', 'west');
  await west.stopApi();
  await admin.applyAll([project('shop', { clusters: BOTH, members: [] })]);
  await expect(hub.atollctl('delete cluster west --release --yes')).rejects.toThrow(
    `has not yet ended the access of ${KIM} to project "shop"`,
  );
  await hub.atollctl('delete cluster west --yes');
  const [former] = await admin.list(formerClusterKind);
  await expect(admin.delete(formerClusterKind, former.metadata)).rejects.toThrow(
    'cluster-admin account on west',
  );
  await west.startApi();
  await expect.poll(() => admin.list(formerClusterKind)).toEqual([]);
  await expect.poll(() => kimReads('late', 'west')).toBe(false);
});
