import {
  clusterKind,
  extensionInstallKind,
  extensionKind,
  extensionRolloutKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { untilReady } from '../lab';
import { extensionInstall, extensionRollout } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { LOGIN, serveCharts } from './hub/serveCharts';

let platform, admin, charts;

function catalog(versions = ['1.0.0', '2.0.0']) {
  const repository = { url: `http://${charts.host}`, chart: 'probe', ...LOGIN };
  const first = [{ version: '1.0.0' }];
  const listed = [
    ...versions.map(version => ({ version })),
    { version: '0.9.0', kubernetes: '<1.30' },
  ];
  const extensions = [
    { name: 'logs', category: 'observability', source: repository, versions: listed },
    {
      name: 'agent',
      source: { url: `oci://${charts.host}/probe`, plainHttp: true, ...LOGIN },
      versions: first,
      dependsOn: ['logs'],
    },
    {
      name: 'probe',
      source: { folder: charts.folder },
      conflictsWith: ['agent'],
      roles: ['third-party'],
    },
    { name: 'locked', source: { ...repository, password: 'not-the-password' }, versions: first },
  ];
  return { extensions };
}

beforeAll(async () => {
  charts = await serveCharts(['0.9.0', '1.0.0', '2.0.0', '3.0.0']);
  platform = await openPlatform(['global', 'east', 'west'], { atoll: catalog() });
  admin = platform.hub.as('admin');
});
afterAll(() => Promise.all([platform?.close(), charts?.close()]));

const install = async (extension, spec) => {
  const document = extensionInstall(extension, {
    extension,
    cluster: 'east',
    namespace: extension,
    values: { text: 'a' },
    ...spec,
  });
  return (await admin.applyAll([document]))[0];
};
const roll = spec =>
  admin.applyAll([
    extensionRollout('logs', {
      extension: 'logs',
      namespace: 'logs',
      selector: { matchLabels: { logs: 'yes' } },
      values: { text: 'one' },
      ...spec,
    }),
  ]);
const ready = name => untilReady(admin, extensionInstallKind, { name });
const rolledOut = () => untilReady(admin, extensionRolloutKind, { name: 'logs' });
const textOn = async cluster =>
  (await platform.read(cluster, 'configmap', 'probe', '-nlogs'))?.data.text;
const remove = async (kind, name) => {
  await admin.delete(kind, { name }, { confirm: name });
  await expect.poll(() => platform.exists(kind, { name })).toBe(false);
};
async function edit(name, { labels, ...change }) {
  const { metadata, spec } = await admin.get(clusterKind, { name });
  await admin.apply(
    clusterKind,
    {
      metadata: { ...metadata, labels },
      spec: { ...spec, ...change },
    },
    { confirm: name },
  );
}

test("the catalog has Atoll's charts and those from config, and shows no password", async () => {
  const listed = await admin.list(extensionKind);
  const specs = Object.fromEntries(listed.map(each => [each.metadata.name, each.spec]));
  expect(specs['atoll-mesh']).toMatchObject({
    category: 'networking',
    versions: [{ kubernetes: '>=1.30.0-0' }],
  });
  expect(specs.probe.versions.map(each => each.version)).toEqual([
    '3.0.0',
    '2.0.0',
    '1.0.0',
    '0.9.0',
  ]);
  expect(JSON.stringify(listed)).not.toContain(LOGIN.password);
});

test.each([
  ['logs', { version: '7.0.0' }, 'It has: 2.0.0, 1.0.0, 0.9.0'],
  ['logs', { version: '0.9.0' }, 'needs Kubernetes <1.30, and east has v1.34'],
  ['logs', { values: { replicas: 'many' } }, /schema.*replicas.*want integer/],
  ['logs', { secretValues: { password: 'Top Secret' } }, /password.*\*\*\*/],
  ['logs', { secretValues: { password: `secret:${'0'.repeat(24)}` } }, 'Give the value itself'],
  ['locked', {}, /locked 1.0.0 cannot be read.*401/],
  ['agent', {}, 'agent needs logs on east first'],
  ['probe', { cluster: 'global' }, 'suits third-party clusters'],
])('%s with %j is refused', async (extension, spec, message) => {
  await expect(install(extension, spec)).rejects.toThrow(message);
  expect(await admin.list(extensionInstallKind)).toEqual([]);
});

test('secret values reach the chart, and no answer, history or log', async () => {
  const spec = {
    values: { text: 'a', password: 'by-schema' },
    secretValues: { token: ['by-place', 7] },
  };
  const { resource } = await install('probe', spec);
  expect(resource.spec.values.password).toMatch(/^secret:/);
  await ready('probe');
  const { data } = await platform.read('east', 'secret', 'probe', '-nprobe');
  expect([atob(data.password), atob(data.token)]).toEqual(['by-schema', '["by-place",7]']);
  expect((await install('probe', spec)).outcome).toBe('unchanged');
  expect((await install('probe', resource.spec)).outcome).toBe('unchanged');

  // The API server refuses this name, and quotes it.
  await install('probe', {
    ...spec,
    secretValues: { ...spec.secretValues, secretName: 'By_Name' },
  });
  await expect
    .poll(() => platform.readiness(extensionInstallKind, { name: 'probe' }))
    .toMatchObject({ reason: 'RolledBack', message: expect.stringContaining('***') });
  const shown = [
    await admin.list(extensionInstallKind),
    await admin.hubHistory(),
    await platform.hub.atollctl('values probe'),
    platform.hub.log,
  ];
  expect(JSON.stringify(shown)).not.toMatch(/by-schema|by-place|By_Name|open-sesame/);
  expect(await platform.read('east', 'secret', 'probe', '-nprobe')).toBeDefined();
});

test('a selector takes later clusters too, and lets go of those that it no longer fits', async () => {
  await edit('east', { labels: { logs: 'yes' } });
  await roll({ version: '1.0.0' });
  await rolledOut();
  expect([await textOn('east'), await textOn('west')]).toEqual(['one', undefined]);
  for (const name of ['west', 'global']) await edit(name, { labels: { logs: 'yes' } });
  await Promise.all([ready('logs.west'), ready('logs.global')]);
  await edit('global', {});
  await expect.poll(() => textOn('global')).toBeUndefined();
});

test('a newer catalog changes nothing, even without the pinned version', async () => {
  await roll({});
  await rolledOut();
  await platform.hub.restart(catalog(['2.0.0', '3.0.0']));
  await edit('global', { labels: { logs: 'yes' } });
  await ready('logs.global');
  await rolledOut();
  for (const name of ['logs.east', 'logs.global']) {
    expect((await ready(name)).status.release).toMatchObject({
      chartVersion: '1.0.0',
      revision: 1,
    });
  }
});

test('an upgrade stops at the first failure, and rolls that cluster back', async () => {
  // No pod runs on these clusters, so a replica is never ready.
  await roll({ version: '2.0.0', values: { text: 'two', replicas: 1 }, rollBackAfterSeconds: 3 });
  await expect.poll(() => textOn('east')).toBe('two');
  await platform.hub.restart();
  await expect
    .poll(() => platform.readiness(extensionRolloutKind, { name: 'logs' }))
    .toMatchObject({
      reason: 'RolledBack',
      message: expect.stringMatching(
        /0 of 3 done. east: After 3 s, Deployment probe has 0 of 1 pods ready. Rolled back to .* 1.0.0/,
      ),
    });
  expect(await Promise.all(['east', 'global', 'west'].map(textOn))).toEqual(['one', 'one', 'one']);
  expect((await ready('logs.west')).status.release.revision).toBe(1);

  await expect(platform.hub.atollctl('retry logs.east --wait')).rejects.toThrow('Rolled back');
  expect(
    await platform.read('east', 'secret', 'sh.helm.release.v1.logs.v5', '-nlogs'),
  ).toBeDefined();

  await roll({ version: '3.0.0', values: { text: 'three' } });
  expect((await rolledOut()).status.clusters.map(each => each.version)).toEqual([
    '3.0.0',
    '3.0.0',
    '3.0.0',
  ]);
});

test('conflicts and dependencies hold both ways', async () => {
  await expect(install('agent')).rejects.toThrow('agent conflicts with probe');
  await remove(extensionInstallKind, 'probe');
  await install('agent');
  await ready('agent');
  await expect(install('probe')).rejects.toThrow('probe conflicts with agent');
  await expect(admin.delete(extensionRolloutKind, { name: 'logs' })).rejects.toThrow(
    'still in use: ExtensionInstall "agent"',
  );
  await remove(extensionInstallKind, 'agent');
  await remove(extensionRolloutKind, 'logs');
  expect(await textOn('west')).toBeUndefined();
});

test('managed elsewhere, Atoll gives the values and only watches', async () => {
  await install('probe', { managedElsewhere: true, values: { text: 'theirs' } });
  await expect
    .poll(async () => (await platform.readiness(extensionInstallKind, { name: 'probe' })).message)
    .toBe('Deployment probe is not installed');
  const values = await platform.hub.atollctl('values probe');
  expect(parse(values)).toEqual({ text: 'theirs' });
  await platform.lab
    .cluster('east')
    .shell(
      `helm template probe ${charts.folder}/probe-3.0.0.tgz -f - <<'END' | kubectl apply -nprobe -f -\n${values}\nEND`,
    );
  await ready('probe');
  await remove(extensionInstallKind, 'probe');
  expect(await platform.read('east', 'deployment', 'probe', '-nprobe')).toBeDefined();
});

test("a cluster's registry and pull secrets apply to Atoll's charts", async () => {
  await platform.lab
    .cluster('global')
    .shell(
      'kubectl create secret docker-registry mirror -natoll-system --docker-server=mirror.example.com --docker-username=a --docker-password=b',
    );
  await edit('west', { images: { registry: 'mirror.example.com/atoll', pullSecrets: ['mirror'] } });
  await install('atoll-mesh', { cluster: 'west', values: { image: 'atoll.local/agent:1' } });
  await expect
    .poll(() => platform.read('west', 'secret', 'mirror', '-natoll-mesh'))
    .toMatchObject({ type: 'kubernetes.io/dockerconfigjson' });
  const workloads = async () =>
    (await platform.read('west', 'deployments,daemonsets', '-natoll-mesh'))?.items;
  await expect.poll(workloads).toHaveLength(5);
  const items = await workloads();
  for (const { spec } of items) {
    expect(spec.template.spec).toMatchObject({
      imagePullSecrets: [{ name: 'mirror' }],
      containers: [{ image: 'mirror.example.com/atoll/agent:1' }],
    });
  }
  const command = await platform.hub.atollctl(
    'register far --registry mirror.example.com --pull-secret mirror',
  );
  expect(command).toContain(
    '"image":"mirror.example.com/agent:unbuilt","imagePullSecrets":[{"name":"mirror"}]',
  );
});
