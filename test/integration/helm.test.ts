import {
  clusterKind,
  extensionInstallKind,
  extensionRolloutKind,
} from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { untilReady, waitFor } from '../lab';
import { extensionInstall, extensionRollout, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { packageVault, VAULT_CHART } from './hub/packageVault';

const vault = { name: 'vault' };
let platform, hub, admin, charts;

beforeAll(async () => {
  charts = await packageVault();
  platform = await openPlatform(['east', 'west'], { atoll: charts.atoll });
  ({ hub } = platform);
  admin = hub.as('admin');
});
afterAll(() => Promise.all([platform?.close(), charts?.remove()]));

const kubectl = (line, cluster = 'east') => platform.lab.cluster(cluster).kubectl(line.split(' '));
const readiness = () => platform.readiness(extensionInstallKind, vault);
const ready = () => untilReady(admin, extensionInstallKind, vault);
const dataIn = (place, cluster) =>
  kubectl(
    `get pvc/vault crd/keys.${place}.example.com -n${place} --ignore-not-found -ojsonpath={..metadata.name},{..deletionTimestamp}`,
    cluster,
  );
const settingsIn = async (place, cluster = 'east') =>
  (await platform.read(cluster, 'configmap', 'vault', `-n${place}`))?.data;
const formOn = cluster => kubectl('get crd locks.example.com -ojsonpath={..description}', cluster);

/** Each test installs into a namespace of its own. */
function installIn(place, cluster = 'east') {
  onTestFinished(async () => {
    if (await platform.exists(extensionInstallKind, vault))
      await hub.atollctl('delete extensioninstall vault --yes --wait');
  });
  return (values, spec) =>
    admin.applyAll([
      extensionInstall('vault', {
        extension: 'vault',
        version: '1.0.0',
        cluster,
        namespace: place,
        values,
        ...spec,
      }),
    ]);
}

test("someone else's CRD is left alone, and a chart's own follows it", async () => {
  await kubectl(
    `apply -f ${charts.atoll.extensions[0].source.folder}/2.0.0/crds/locks.yaml`,
    'west',
  );
  await installIn('theirs', 'west')({});
  await ready();
  expect(await formOn('west')).toBe('second form');
  await hub.atollctl('delete extensioninstall vault --yes --wait');

  const install = installIn('own');
  await install({});
  await ready();
  expect(await formOn('east')).toBe('first form');
  await install({}, { version: '2.0.0' });
  await ready();
  expect(await formOn('east')).toBe('second form');
});

test('claims and CRDs outlast an upgrade that drops them and an uninstall, and go when asked for', async () => {
  const install = installIn('data');
  const kept = 'vault keys.data.example.com,';
  await install({});
  await ready();
  await install({ withoutData: true });
  await ready();
  expect(await dataIn('data')).toBe(kept);

  await install({ replicas: 1 });
  const ownersOfDisk = async () =>
    (await platform.read('east', 'pvc', 'disk-vault-0', '-ndata'))?.metadata.ownerReferences;
  await expect.poll(ownersOfDisk).toHaveLength(1);
  await expect(admin.delete(extensionInstallKind, vault)).rejects.toThrow(
    'but not its volume claims or CRDs. Confirm it',
  );
  await hub.atollctl('delete extensioninstall vault --yes --wait');
  await expect.poll(() => kubectl('get pods,statefulsets -ndata -oname')).toBe('');
  expect([
    await dataIn('data'),
    await ownersOfDisk(),
    await kubectl('get pvc disk-vault-0 -ndata -ojsonpath={..deletionTimestamp}'),
  ]).toEqual([kept, undefined, '']);

  await install({});
  await ready();
  await hub.atollctl('delete extensioninstall vault --cascade --yes --wait');
  await expect.poll(() => dataIn('data')).toMatch(/^,?$/);
});

test('a Helm run by hand is left to finish, and then shows as drift', async () => {
  await installIn('hand')({ text: 'ours' });
  await ready();
  const byHand = execa('helm', [
    'upgrade',
    'vault',
    VAULT_CHART,
    '-nhand',
    '--set=text=theirs,hook=true',
    `--kubeconfig=${platform.lab.cluster('east').kubeconfigPath}`,
  ]);
  await expect.poll(readiness).toMatchObject({ reason: 'HelmRunning' });
  // No kubelet runs here, so the test ends the pod of the hook.
  const pod = await waitFor('the hook', () => kubectl('get pods -nhand -oname'));
  await kubectl(
    `patch ${pod} -nhand --subresource=status --type=merge -p{"status":{"phase":"Succeeded"}}`,
  );
  await byHand;
  await expect.poll(readiness).toMatchObject({ reason: 'Drifted' });
  expect((await settingsIn('hand')).text).toBe('theirs');
  await hub.atollctl('retry vault --wait');
  expect((await settingsIn('hand')).text).toBe('ours');
});

test('a chart that lists a variable twice installs and upgrades', async () => {
  const install = installIn('twice');
  const env = ['a', 'b'].map(value => ({ name: 'MODE', value }));
  await install({ env });
  await ready();
  expect((await settingsIn('twice')).isInstall).toBe('true');
  await install({ env, text: 'two' });
  await ready();
  expect((await settingsIn('twice')).text).toBe('two');
});

test('an install that failed is tried again as an install', async () => {
  const install = installIn('again');
  await install({ replicas: -1 });
  await expect.poll(readiness).toMatchObject({ reason: 'HelmFailed' });
  await install({});
  await ready();
  expect((await settingsIn('again')).isInstall).toBe('true');
});

test("a node agent's own namespace admits it, and another's refusal is passed on", async () => {
  await installIn('agents')({ hostNetwork: true });
  await ready();
  const levelOf = async name =>
    (await platform.read('east', 'namespace', name)).metadata.labels[
      'pod-security.kubernetes.io/enforce'
    ];
  expect([await levelOf('agents'), await levelOf('own')]).toEqual(['privileged', undefined]);
  await hub.atollctl('delete extensioninstall vault --yes --wait');

  await kubectl('create namespace strict');
  await kubectl('label namespace strict pod-security.kubernetes.io/enforce=baseline');
  await installIn('strict')({ hostNetwork: true, replicas: 1 });
  await expect.poll(async () => (await readiness()).message).toContain('violates PodSecurity');
  expect(await levelOf('strict')).toBe('baseline');
});

test("a value that is named like a secret is kept as one, and stays out of projects' namespaces", async () => {
  const values = { db: { password: 'open-sesame' } };
  await admin.applyAll([project('shop'), namespace('shop', 'web')]);
  await expect(installIn('web')(values)).rejects.toThrow(
    'project "shop" could read the secret value db.password',
  );
  await installIn('safe')(values);
  await ready();
  const auditor = hub.as('auditor');
  expect(
    JSON.stringify([await auditor.list(extensionInstallKind), await auditor.hubHistory(), hub.log]),
  ).not.toContain('open-sesame');
  const { stdout } = await execa('helm', [
    'get',
    'values',
    'vault',
    '-nsafe',
    `--kubeconfig=${platform.lab.cluster('east').kubeconfigPath}`,
  ]);
  expect(stdout).toContain('open-sesame');
  await expect(
    admin.applyAll([namespace('shop', 'safe', [{ name: 'east', import: true }])]),
  ).rejects.toThrow('could read the secret value');
});

describe('a rollout', () => {
  const cluster = (name, labels) => ({
    apiVersion: 'atoll.dev/v1alpha1',
    kind: 'Cluster',
    metadata: { name, labels },
    spec: { role: 'third-party' },
  });
  const rollout = (env, text) =>
    extensionRollout('vault', {
      extension: 'vault',
      namespace: 'fleet',
      selector: { matchLabels: { env } },
      values: { text },
    });
  const rolledOut = () => untilReady(admin, extensionRolloutKind, vault);

  test('uninstalls only after a confirmation that names the cluster', async () => {
    await admin.applyAll([
      cluster('east', { env: 'prod' }),
      cluster('west', { env: 'prod' }),
      rollout('prod', 'one'),
    ]);
    await rolledOut();
    const unlabelled = JSON.stringify(cluster('west'));
    const going =
      'Atoll uninstalls vault in fleet on west with StatefulSet vault, but not its volume claims or CRDs';
    expect(await admin.applyAll([cluster('west')], { dryRun: true })).toMatchObject([
      { destroys: [going] },
    ]);
    await expect(hub.atollctl('apply -f -', unlabelled)).rejects.toThrow(`${going}. Add --yes`);
    await expect(
      admin.apply(clusterKind, cluster('west'), { confirm: 'east' }),
    ).rejects.toMatchObject({ unconfirmed: [{ name: 'west' }] });
    await expect(admin.applyAll([rollout('test', 'one')])).rejects.toMatchObject({
      unconfirmed: [vault],
    });
    // Together, these leave both clusters selected.
    await admin.applyAll([
      cluster('east', { env: 'live' }),
      cluster('west', { env: 'live' }),
      rollout('live', 'one'),
    ]);
    expect(
      (await admin.list(extensionInstallKind)).map(each => each.metadata.deletionTimestamp),
    ).toEqual([undefined, undefined]);

    await hub.atollctl('apply -f - --yes', unlabelled);
    await expect
      .poll(() => platform.exists(extensionInstallKind, { name: 'vault.west' }))
      .toBe(false);
    expect([await settingsIn('fleet', 'west'), await dataIn('fleet', 'west')]).toEqual([
      undefined,
      'vault keys.fleet.example.com,',
    ]);
  });

  test('goes on while a cluster is off, which follows when it is back', async () => {
    await admin.applyAll([cluster('west', { env: 'live' })]);
    await waitFor('west', () => settingsIn('fleet', 'west'));
    await rolledOut();
    await platform.lab.cluster('east').stopApi();
    await admin.applyAll([rollout('live', 'two')]);
    await expect.poll(() => settingsIn('fleet', 'west')).toMatchObject({ text: 'two' });
    await platform.lab.cluster('east').startApi();
    await expect.poll(() => settingsIn('fleet')).toMatchObject({ text: 'two' });
    await rolledOut();
  });
});
