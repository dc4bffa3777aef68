import { join } from 'node:path';
import {
  clusterKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { giveUpBinding } from '@atoll/kube';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Connector } from '../../packages/agent/src/connector/Connector';
import { startPostgres, untilReady } from '../lab';
import { mayReadSecrets } from './hub/clusterRules';
import { extensionInstall, namespace, project } from './hub/documents';
import { probeModule } from './hub/probeModule';
import { postgresAt, TestHub } from './hub/TestHub';
import { openApiOnlyLab } from './openApiOnlyLab';

const edge = { name: 'edge' };
const connectors = [];
let lab, discard, postgres, first, second, admin;

beforeAll(async () => {
  ({ lab, discard } = await openApiOnlyLab());
  postgres = await startPostgres(join(lab.dir, 'postgres'));
  await Promise.all(['edge', 'other'].map(name => lab.addCluster({ name })));
  const replica = () =>
    new TestHub({ database: postgresAt(postgres), features: [probeModule] }).start();
  first = await replica();
  second = await replica();
  admin = second.as('admin');
});
afterAll(async () => {
  await Promise.all(connectors.map(each => each.stop()));
  await Promise.all([first?.stop(), second?.stop()]);
  await postgres?.stop();
  await discard?.();
});

const kubectl = (line, cluster = 'edge') => lab.cluster(cluster).kubectl(line.split(' '));
const register = async name => (await admin.registerCluster({ name })).command;
const hasRights = cluster =>
  mayReadSecrets(
    lab.cluster(cluster),
    'system:serviceaccount:atoll-connector:atoll-connector',
    'default',
  );
const tokenIn = command => JSON.parse(command.split('\n')[1]).joinToken;

/** These clusters run no pods, so the connector runs here, with what the chart would give it. */
async function runConnector(cluster, hub) {
  const { data } = JSON.parse(
    await kubectl('get secret atoll-connector -natoll-connector -ojson', cluster),
  );
  const { server, ca } = lab.cluster(cluster).connection;
  const token = await kubectl('create token atoll-connector -natoll-connector', cluster);
  const connector = new Connector({
    hubUrl: hub.url,
    key: atob(data.key),
    joinToken: atob(data.joinToken),
    apiServer: { host: '127.0.0.1', port: Number(new URL(server).port) },
    credential: async () => ({ ca, token }),
    dropRights: () => giveUpBinding({ server, ca, token }, 'atoll-connector-join'),
  });
  connectors.push(connector);
  return connector;
}

test('a command that is revoked, replaced or expired installs nothing', async () => {
  const paste = command =>
    expect(lab.cluster('edge').shell(command)).rejects.toThrow('used, revoked or expired');
  await expect(second.as('owner').registerCluster(edge)).rejects.toMatchObject({ status: 403 });
  const [replaced, revoked] = [await register('edge'), await register('edge')];
  await paste(replaced);
  await second.atollctl('register edge --revoke');
  await paste(revoked);

  vi.useFakeTimers({
    toFake: ['Date'],
    now: Date.now() - 24 * 3_600_000 - 1000,
    shouldAdvanceTime: true,
  });
  const expired = await register('edge').finally(vi.useRealTimers);
  await paste(expired);
  await expect
    .poll(async () => (await admin.get(clusterKind, edge)).status.conditions)
    .toMatchObject([{ reason: 'JoinExpired' }]);
  expect(await kubectl('get namespaces -oname')).not.toContain('atoll');
});

test('a command works once, and leaves the connector no rights', async () => {
  const command = await second.atollctl('register edge');
  // Both have the chart before either uses the token.
  for (const name of ['edge', 'other']) await lab.cluster(name).shell(command);
  const connector = await runConnector('edge', first);
  const { status } = await untilReady(admin, clusterKind, edge);
  expect(status).toMatchObject({ connection: { mode: 'registered' }, version: 'v1.34.3' });
  await expect.poll(() => connector.problem()).toBeUndefined();
  await expect.poll(() => hasRights('edge')).toBe(false);
  // `helm --wait` fails when an object of the release is missing.
  expect(await kubectl('get clusterrolebindings -oname')).toContain('atoll-connector-join');

  const late = await runConnector('other', first);
  await expect.poll(() => late.problem()).toContain('used, revoked or expired');
  await late.stop();
  await expect.poll(() => hasRights('other')).toBe(false);
  await expect(lab.cluster('edge').shell(command)).rejects.toThrow('410');

  const visible = JSON.stringify([
    first.log,
    second.log,
    await admin.history(clusterKind, edge),
    command.split('\n')[0],
  ]);
  expect(visible).toContain('/join/');
  expect(visible).not.toContain(tokenIn(command));
});

test('another cluster cannot take the name, and the status says why', async () => {
  await lab.cluster('other').shell(await register('edge'));
  await expect.poll(() => hasRights('other')).toBe(true);
  const usurper = await runConnector('other', second);
  await expect.poll(() => usurper.problem()).toContain('belongs to a different cluster');
  await usurper.stop();
  await expect.poll(() => hasRights('other')).toBe(false);
  expect((await admin.get(clusterKind, edge)).status.registration.problem).toContain(
    'a different cluster',
  );
  expect(await kubectl('get namespaces -oname', 'other')).not.toContain('atoll-system');
});

test('the replica without the tunnel uses it too', async () => {
  await second.atollctl('rotate edge');
  await admin.applyAll([project('shop', { clusters: [edge] }), namespace('shop', 'web', [edge])]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  await kubectl('create configmap note -nweb');
  await expect
    .poll(async () => (await second.proxy('owner', 'edge', '/api/v1/configmaps')).text())
    .toContain('"note"');

  for (const replica of [first, second]) {
    const url = `${replica.url}/api/atoll/v1alpha1/clusters/edge/kube/api/v1/namespaces/web/configmaps/note`;
    const headers = { authorization: `Bearer ${replica.tokenOf('owner')}` };
    await expect.poll(async () => (await fetch(url, { headers })).status).toBe(200);

    // These clusters run no pod to exec into, and a watch upgrades its connection in the same way.
    const watch = `${url.replace('/note', '')}?watch=true&resourceVersion=0`;
    const socket = new WebSocket(watch, { headers: { ...headers, origin: replica.url } });
    const heard = [];
    for (const event of ['message', 'error'])
      socket.addEventListener(event, ({ data = 'failed' }) => heard.push(data));
    await expect.poll(() => heard.join(), { timeout: 10_000 }).toContain('"note"');
    socket.close();
  }
});

test('Helm and watches work through it, and after either side restarts', async () => {
  await second.stop();
  await first.restart();
  admin = first.as('admin');
  const spec = {
    extension: 'probe',
    cluster: 'edge',
    namespace: 'tools',
    values: { text: 'x'.repeat(300_000) },
  };
  await admin.applyAll([extensionInstall('probe', spec)]);
  await untilReady(admin, extensionInstallKind, { name: 'probe' });

  await connectors[0].stop();
  await expect
    .poll(async () => (await admin.get(clusterKind, edge)).status.conditions)
    .toMatchObject([{ reason: 'Unreachable', message: expect.stringContaining('connector') }]);
  await kubectl('delete rolebindings --all -nweb');
  await runConnector('edge', first);
  await expect.poll(() => kubectl('get rolebindings -nweb -oname')).toContain('atoll:admin');
});

test('removal takes the connector along, and its key ends', async () => {
  await untilReady(admin, clusterKind, edge);
  expect(await first.atollctl('delete cluster edge --yes')).not.toContain('Left behind');
  await expect.poll(() => connectors.at(-1).problem()).toContain('does not know this connector');
  await expect
    .poll(() => kubectl('get namespaces,clusterrolebindings -oname'))
    .not.toContain('atoll-connector');
  expect(await kubectl('get deployments -ntools -oname')).toContain('probe');
});
