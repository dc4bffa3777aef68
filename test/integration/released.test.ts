import { join } from 'node:path';
import {
  clusterKind,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
  extensionInstallKind,
  extensionRolloutKind,
  projectKind,
  projectNamespaceKind,
  recoveryKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startPostgres, untilReady, waitFor, webServer } from '../lab';
import { mayReadSecrets } from './hub/clusterRules';
import { clusterSet, exportRequest, extensionRollout, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { packageVault } from './hub/packageVault';
import { postgresAt, sqliteIn } from './hub/TestHub';
import { ReleasedHub } from './released/ReleasedHub';

const STORED = [
  clusterKind,
  clusterSetKind,
  projectKind,
  projectNamespaceKind,
  exportRequestKind,
  exportGrantKind,
  extensionInstallKind,
];
const api = { name: 'api', project: 'shop' };
const shop = members => project('shop', { members });
const rollout = version =>
  extensionRollout('vault', {
    ...{
      extension: 'vault',
      version,
      namespace: 'vault',
      values: { db: { password: 'open-sesame' } },
    },
    selector: { matchLabels: { env: 'prod' } },
  });

describe.each(['SQLite', 'PostgreSQL'])('what 0.1.0 stored in %s', engine => {
  let platform, hub, admin, charts, postgres, released, before, oldMetrics;

  const stored = async () =>
    (await Promise.all(STORED.map(kind => admin.list(kind))))
      .flat()
      .map(({ metadata, spec }) => ({ metadata, spec }));
  /** Each object that Atoll or Helm made on the member, with its version. */
  const onEast = async () =>
    (
      await platform.read(
        'east',
        'namespaces,rolebindings,resourcequotas,serviceexports,secrets',
        '-A',
      )
    ).items
      .filter(({ metadata: { labels = {} } }) => labels['atoll.dev/managed'] ?? labels.owner)
      .map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.resourceVersion}`);
  const readsSecrets = () =>
    mayReadSecrets(platform.lab.cluster('east'), 'user:default/kim', 'web');
  const grants = () =>
    platform.lab.cluster('global').kubectl('get exportgrants.atoll.dev -A -oname'.split(' '));

  beforeAll(async () => {
    charts = await packageVault();
    platform = await openPlatform([], { spare: ['global', 'east'], atoll: charts.atoll });
    ({ hub } = platform);
    admin = hub.as('admin');
    const { lab } = platform;
    await hub.stop();
    if (engine === 'PostgreSQL') postgres = await startPostgres(join(lab.dir, 'postgres'));
    hub.database = postgres ? postgresAt(postgres) : sqliteIn(join(lab.dir, 'released'));
    released = await (await ReleasedHub.unpack(lab.dir)).serveAs(hub);

    for (const name of ['global', 'east']) {
      await admin.importCluster({
        name,
        role: name === 'global' ? name : undefined,
        connection: lab.cluster(name).connection,
      });
      await untilReady(admin, clusterKind, { name });
    }
    await admin.apply(clusterKind, {
      metadata: { name: 'east', labels: { env: 'prod' } },
      spec: { role: 'third-party' },
    });
    await admin.applyAll([
      clusterSet('lab', { clusters: ['east'], cable: 'none' }),
      shop([{ ref: 'user:default/kim', role: 'developer' }]),
      namespace('shop', 'web', [{ name: 'east', quota: { pods: 3 } }]),
      rollout('1.0.0'),
    ]);
    await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
    await untilReady(admin, extensionRolloutKind, { name: 'vault' });
    await lab.cluster('east').kubectl(['apply', '-f-'], { input: webServer('web', 'api', 'hi') });
    await hub
      .as('owner')
      .applyAll([exportRequest('shop', 'api', { namespace: 'web', clusters: ['east'] })]);
    await admin.act(exportRequestKind, api, 'approve', { generation: 1 });
    await waitFor(
      'the export',
      async () => (await grants()) && platform.read('east', 'serviceexport', 'api', '-nweb'),
    );
    await waitFor(
      'the charts',
      async () =>
        (await admin.list(extensionInstallKind)).filter(each => each.status.release).length === 3,
    );
    // No pod runs here, and a set keeps to its agents' version only once they have been ready.
    await lab
      .cluster('east')
      .kubectl('scale deployments --all --replicas=0 -natoll-mesh'.split(' '));
    await waitFor(
      'the agents',
      async () => (await admin.get(clusterSetKind, { name: 'lab' })).status.agents,
    );
    before = {
      stored: await stored(),
      history: (await admin.hubHistory()).items,
      onEast: await onEast(),
    };
    // With PostgreSQL the portal is upgraded as a Deployment is, with the old replica still running.
    oldMetrics = `${hub.url}/api/atoll/v1alpha1/metrics`;
    if (postgres) hub.port = undefined;
    else await released.stop();
    await hub.start();
  });
  afterAll(async () => {
    await Promise.all([released?.stop(), hub?.stop(), charts?.remove()]);
    await postgres?.stop();
    await platform?.close();
  });

  test.runIf(engine === 'PostgreSQL')(
    'ends the lead of an old replica that still runs',
    async () => {
      const headers = { authorization: `Bearer ${hub.tokenOf('admin')}` };
      const metrics = async () => (await fetch(oldMetrics, { headers })).text();
      await expect.poll(metrics).toMatch(/^atoll_leader 0$/m);
      await released.stop();
    },
  );

  test('opens whole, with its password hidden, and changes nothing on the member', async () => {
    const broker = () => admin.get(extensionInstallKind, { name: 'atoll-broker' });
    await expect.poll(async () => (await broker()).status.release.chartVersion).toBe('0.2.0');
    const masked = value => JSON.stringify(value).replace(/secret:[0-9a-f]{24}/g, 'open-sesame');
    const others = all => all.filter(each => each.metadata.name !== 'atoll-broker');
    expect(JSON.parse(masked(others(await stored())))).toEqual(others(before.stored));
    const { items: history } = await admin.hubHistory();
    expect(JSON.parse(masked(history.slice(-before.history.length)))).toEqual(before.history);
    expect(JSON.stringify([await stored(), history])).not.toContain('open-sesame');
    expect((await admin.applyAll([rollout('1.0.0')]))[0].outcome).toBe('unchanged');
    expect(await admin.list(recoveryKind)).toEqual([]);
    expect(await onEast()).toEqual(before.onEast);
  });

  test('goes on working', async () => {
    expect([await readsSecrets(), await grants()]).toEqual([
      true,
      expect.stringContaining('shop.api'),
    ]);
    await admin.applyAll([shop([]), rollout('2.0.0')]);
    await admin.act(exportRequestKind, api, 'revoke');
    await expect.poll(async () => [await readsSecrets(), await grants()]).toEqual([false, '']);
    await untilReady(admin, extensionRolloutKind, { name: 'vault' });
    expect(
      JSON.stringify((await platform.read('east', 'crd', 'locks.example.com')).spec),
    ).toContain('second form');
    await hub.atollctl('delete extensionrollout vault --yes --wait');
    expect(
      (await platform.read('east', 'pvc', 'vault', '-nvault')).metadata.deletionTimestamp,
    ).toBeUndefined();
  });

  test('offers a namespace that it releases to its project', async () => {
    const { uid } = (await admin.get(projectKind, { name: 'shop' })).metadata;
    await hub.atollctl('delete namespace web -p shop --release --wait');
    expect((await platform.read('east', 'namespace', 'web')).metadata.annotations).toEqual({
      'atoll.dev/importable-by': uid,
    });
  });
});
