import { extensionInstallKind } from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { extensionInstall } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { PROBE_CHART, probeModule } from './hub/probeModule';

const probe = { name: 'probe' };
let platform, admin;

beforeAll(async () => {
  platform = await openPlatform(['east'], { features: [probeModule] });
  admin = platform.hub.as('admin');
});
afterAll(() => platform?.close());

const install = (values, spec) =>
  admin.applyAll([
    extensionInstall('probe', {
      extension: 'probe',
      cluster: 'east',
      namespace: 'tools',
      values,
      ...spec,
    }),
  ]);
const helm = (...args) =>
  execa('helm', [...args, '-ntools', '--kubeconfig', platform.lab.cluster('east').kubeconfigPath]);
const kubectl = (...args) => platform.lab.cluster('east').kubectl([...args, '-ntools']);
const readiness = () => platform.readiness(extensionInstallKind, probe);
const revision = async () =>
  (await untilReady(admin, extensionInstallKind, probe)).status.release.revision;

test('an unknown chart or cluster is refused', async () => {
  await expect(install({}, { extension: 'nope' })).rejects.toThrow(
    'atoll-broker, atoll-mesh, probe',
  );
  await expect(install({}, { cluster: 'north' })).rejects.toThrow('Cluster "north" does not exist');
});

test("Helm's refusal is the status, and text stays text", async () => {
  await install({});
  await expect.poll(async () => (await readiness()).message).toContain('probe needs a text');

  const text = 'a,b=c "{{ .Release }}" $(id)\nkey: value';
  await install({ text });
  expect(await revision()).toBe(1);
  expect((await platform.read('east', 'configmap', 'probe', '-ntools')).data).toEqual({ text });
});

test('it is ready only when its pods are, and a restart runs no Helm', async () => {
  await install({ text: 'two', replicas: 1 });
  await expect
    .poll(async () => (await readiness()).message)
    .toBe('Deployment probe has 0 of 1 pods ready');
  await platform.hub.restart();
  await kubectl('scale', 'deployment', 'probe', '--replicas=0');
  expect(await revision()).toBe(2);
});

test('a deleted workload comes back', async () => {
  await install({ text: 'three' });
  await revision();
  await kubectl('delete', 'deployment', 'probe');
  await expect.poll(revision).toBe(4);
  expect(await platform.read('east', 'deployment', 'probe', '-ntools')).toBeDefined();
});

test('a release that a killed Helm left pending is finished', async () => {
  await platform.hub.stop();
  await kubectl(
    'label',
    'secret',
    'sh.helm.release.v1.probe.v4',
    'status=pending-upgrade',
    '--overwrite',
  );
  await platform.hub.start();
  await expect
    .poll(() => kubectl('get', 'secrets', '-lstatus=deployed', '-oname'))
    .toContain('probe.v4');
});

test("deleting uninstalls it, and someone else's release is left alone", async () => {
  await admin.delete(extensionInstallKind, probe, { confirm: 'probe' });
  await expect.poll(() => platform.exists(extensionInstallKind, probe)).toBe(false);
  expect(await platform.read('east', 'configmap', 'probe', '-ntools')).toBeUndefined();

  await helm('install', 'probe', PROBE_CHART, '--set=text=theirs');
  await install({ text: 'ours' });
  await expect.poll(readiness).toMatchObject({ reason: 'ForeignRelease' });
  await admin.delete(extensionInstallKind, probe, { confirm: 'probe' });
  await expect.poll(() => platform.exists(extensionInstallKind, probe)).toBe(false);
  expect((await platform.read('east', 'configmap', 'probe', '-ntools')).data.text).toBe('theirs');
});
