import { once } from 'node:events';
import { constants } from 'node:http2';
import {
  clusterKind,
  clusterSetKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes, KubeClient, toKubeconfig, WatchCache } from '@atoll/kube';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { untilReady, waitFor } from '../lab';
import { serveFront } from './client/serveFront';
import { serveProxy } from './client/serveProxy';
import { clusterSet, extensionInstall, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { probeModule } from './hub/probeModule';

const east = { name: 'east' };
let platform, hub, admin, lab;

beforeAll(async () => {
  platform = await openPlatform(['global'], { spare: ['east'], features: [probeModule] });
  ({ hub, lab } = platform);
  admin = hub.as('admin');
});
afterAll(() => platform?.close());

async function front(options) {
  const served = await serveFront(lab, 'east', options);
  onTestFinished(() => served.close());
  return served;
}

/** Requests, watches and Helm all go to the cluster. */
async function expectWorking(name) {
  const spec = { extension: 'probe', cluster: 'east', namespace: 'tools', values: { text: name } };
  await admin.applyAll([project('shop'), namespace('shop', name), extensionInstall('probe', spec)]);
  await untilReady(admin, extensionInstallKind, { name: 'probe' });
  await untilReady(admin, projectNamespaceKind, { name, project: 'shop' });
  await lab.cluster('east').kubectl(['delete', 'rolebindings', '--all', `-n${name}`]);
  await expect.poll(() => platform.read('east', 'rolebindings', `-n${name}`)).toBeDefined();
}

test('a proxy that takes only its own tokens is refused, and nothing is left', async () => {
  const { connection } = await front({
    intercept: ({ headers }, answer) =>
      !headers.authorization?.endsWith(connection.token) && answer.writeHead(401).end(),
  });
  await expect(admin.importCluster({ ...east, connection })).rejects.toThrow(
    "does not take the cluster's own tokens",
  );
  await expect
    .poll(() => lab.cluster('east').kubectl('get clusterrolebindings,namespaces -oname'.split(' ')))
    .not.toContain('atoll');
  expect(await platform.exists(clusterKind, east)).toBe(false);
});

test('a busy server that speaks only HTTP/1.1 works', async () => {
  const turnedAway = new Set();
  const { connection } = await front({
    intercept({ method, url }, answer) {
      if (method === 'GET' || turnedAway.size === turnedAway.add(`${method} ${url}`).size)
        return false;
      return answer.writeHead(429, { 'retry-after': '1' }).end();
    },
  });
  await admin.importCluster({ ...east, connection });
  await expectWorking('plain');
  expect(hub.log.join()).not.toContain('answered 429');
});

test('a cluster that only a proxy reaches works, by HTTPS_PROXY and by proxy-url', async () => {
  const proxy = await serveProxy();
  onTestFinished(() => proxy.close());
  const own = lab.cluster('east').connection;
  // Its certificate has this name, which only the proxy takes for loopback.
  const connection = { ...own, server: own.server.replace('127.0.0.1', 'kubernetes.default') };
  for (const [name, value] of [
    ['HTTPS_PROXY', proxy.url],
    ['NO_PROXY', 'example.com'],
  ])
    vi.stubEnv(name, value);
  await admin.importCluster({ ...east, connection }).finally(vi.unstubAllEnvs);

  const withProxy = proxyUrl =>
    admin.importCluster({ ...east, kubeconfig: toKubeconfig({ ...connection, proxyUrl }) });
  await expect(withProxy(proxy.url.replace('open', 'wrong'))).rejects.toThrow(
    /^(?!.*sesame).*answered 407/,
  );
  await withProxy(proxy.url);
  await expectWorking('proxied');
  expect(JSON.stringify([hub.log, await admin.hubHistory()])).not.toContain('sesame');
  await admin.importCluster({ ...east, connection: own });
});

test('a watch outlives a GOAWAY, and a refused request is sent again', async () => {
  let refusals = 0;
  const { server, connection } = await front({
    isHttp2: true,
    intercept: ({ stream }) =>
      refusals-- > 0 && !stream.on('error', () => {}).close(constants.NGHTTP2_REFUSED_STREAM),
  });
  const sessions = [];
  server.on('session', session => sessions.push(session));
  const client = new KubeClient(connection);
  const cache = new WatchCache(client, builtinTypes.configMap, { namespace: 'default' });
  onTestFinished(() => [cache.stop(), client.close()]);
  const add = async name => {
    await client.create({ ...builtinTypes.configMap, metadata: { namespace: 'default', name } });
    await expect.poll(() => cache.get({ namespace: 'default', name })).toBeDefined();
  };
  await waitFor('the list', () => cache.synced);
  await add('before');
  const failures = [];
  cache.onState(() => failures.push(cache.failure));

  sessions[0].close();
  await waitFor(
    'a new connection',
    async () => (await client.request('GET', '/version')) && sessions[1],
  );
  refusals = 2;
  await add('refused');
  // By the new connection's third ping, two checks of the old one have passed.
  for (let n = 0; n < 3; n++) await once(sessions[1], 'ping');
  await add('after');
  expect(failures).toEqual([]);
});

test('a kubeconfig with 12,000 keys in one map is read, and one with too many aliases is refused', async () => {
  const keys = Array.from({ length: 12_000 }, (_, n) => `  k${n}: v`).join('\n');
  const own = stringify(JSON.parse(toKubeconfig(lab.cluster('east').connection)));
  const check = more =>
    admin.importCluster({ ...east, kubeconfig: `${own}preferences:\n${more}` }, { dryRun: true });
  await check(keys);
  await expect(check(`${keys}\n  k7: again`)).rejects.toThrow('not valid YAML at line 120');
  await expect(check(`  a: &v 1\n${keys.replaceAll(': v', ': *v')}`)).rejects.toThrow(
    'limit of 1000 aliases',
  );
});

test('200 cluster sets become ready, and a change still gets through', async () => {
  const sets = Array.from({ length: 200 }, (_, n) => clusterSet(`set-${n}`, { clusters: [] }));
  await admin.applyAll(sets);
  const waiting = async () =>
    (await admin.page(clusterSetKind, { filter: ['ready=no'], limit: 1 })).total;
  await expect.poll(waiting, { timeout: 600_000, interval: 1_000 }).toBe(0);
  await admin.applyAll([clusterSet('set-7', { clusters: [], exports: 'open' })]);
  await expect
    .poll(() => platform.read('global', 'meshpolicy', 'policy', '-natoll-broker-set-7'))
    .toMatchObject({ spec: { exports: 'open' } });
}, 720_000);
