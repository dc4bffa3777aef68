import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { chromium } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/setup/findProgram.mjs';
import { mayReadSecrets } from '../integration/hub/clusterRules';
import { clusterSet, exportRequest, namespace, project } from '../integration/hub/documents';
import { freePort, Lab, ROOT, runAtollctl, TOOLBOX_IMAGE, waitFor, webServer } from '../lab';
import { buildHubImages } from '../lab/images/buildHubImages';
import { CLIENT, serveSignIn } from './serveSignIn';

const MEMBERS = ['east', 'west'];
let dir, lab, global, values, signIn, forwarder, hub;

const entity = (kind, name, spec) => ({
  apiVersion: 'backstage.io/v1alpha1',
  kind,
  metadata: { name },
  spec,
});
const atollctl = (line, input) => runAtollctl(hub, line.split(' '), input);
const apply = (...documents) =>
  atollctl('apply -f- --wait', documents.map(each => JSON.stringify(each)).join('\n---\n'));
const read = path => global.kubectl(['get', '-natoll-hub', ...path.split(' ')]);

async function helmUpgrade(change) {
  values = { ...values, ...change };
  const command = `helm upgrade --install atoll-hub ${ROOT}/packages/charts/atoll-hub --namespace atoll-hub --wait --values -`;
  await global.shell(`${command} <<'END'\n${JSON.stringify(values)}\nEND`);
}

beforeAll(async () => {
  const images = await buildHubImages();
  dir = await mkdtemp(join(tmpdir(), 'atoll-hub-'));
  lab = await Lab.open({ dir });
  [global] = await Promise.all(['global', ...MEMBERS].map(name => lab.addCluster({ name })));
  const [node] = global.nodes;
  for (const { archive } of Object.values(images)) await node.loadImage(archive);
  await rm(images.portal.archive);

  await global.exec(node.name, ['install', '--directory', '--owner=999', '/var/lib/volume']);
  const volume = {
    capacity: { storage: '10Gi' },
    accessModes: ['ReadWriteOnce'],
    hostPath: { path: '/var/lib/volume' },
  };
  await global.kubectl(['apply', '-f-'], {
    input: JSON.stringify({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: 'disk' },
      spec: volume,
    }),
  });
  await global.kubectl(['create', 'namespace', 'atoll-hub']);
  await global.shell(
    `kubectl create secret generic oidc -natoll-hub --from-literal=clientSecret=${CLIENT.secret}`,
  );

  // A browser counts plain HTTP as secure only on loopback.
  const port = await freePort();
  const url = `http://localhost:${port}`;
  signIn = await serveSignIn(lab.hostAddress, url);
  await helmUpgrade({
    image: images.portal.name,
    agentImage: lab.agentImage,
    baseUrl: url,
    globalCluster: { apiServerUrl: global.server },
    postgres: { image: images.postgres.name },
    service: { type: 'NodePort' },
    admins: ['group:default/platform'],
    oidc: { metadataUrl: signIn.metadataUrl, clientId: CLIENT.id, secretName: 'oidc' },
    catalogEntities: [
      entity('Group', 'platform', { type: 'team', children: [] }),
      entity('User', 'admin', { profile: { email: 'admin@example.com' }, memberOf: ['platform'] }),
    ],
  });
  const nodePort = Number(await read('service atoll-portal -ojsonpath={.spec.ports[0].nodePort}'));
  forwarder = createServer(socket =>
    pipeline(socket, connect(nodePort, node.address), socket, () => {}),
  );
  await once(forwarder.listen(port, '127.0.0.1'), 'listening');
  hub = {
    url,
    token: atob(await read('secret atoll-portal -ojsonpath={.data.ATOLL_ADMIN_TOKEN}')),
  };
});
afterAll(async () => {
  forwarder?.close();
  signIn?.close();
  await lab?.close();
  if (dir) await rm(dir, { recursive: true, force: true });
});

test('the hub takes its own cluster as the global one', async () => {
  await expect.poll(() => atollctl('get clusters')).toMatch(/global\s+yes/);
  expect(JSON.parse(await atollctl('get cluster global -ojson')).spec.role).toBe('global');
  await expect
    .poll(() => mayReadSecrets(global, 'system:serviceaccount:atoll-hub:atoll-portal', 'default'))
    .toBe(false);
});

test('a service of one cluster is reached from another', async () => {
  for (const name of MEMBERS)
    await atollctl(`import ${name} --wait --kubeconfig ${lab.cluster(name).kubeconfigPath}`);
  const clusters = MEMBERS.map(name => ({ name }));
  await apply(
    clusterSet('prod', { clusters: MEMBERS, exports: 'open' }),
    project('shop', { clusters }),
    namespace('shop', 'shop', clusters),
  );
  await lab
    .cluster('west')
    .kubectl(['apply', '-f-'], { input: webServer('shop', 'api', 'from west') });
  await apply(exportRequest('shop', 'api', { namespace: 'shop', clusters: ['west'] }));

  const east = (...args) => lab.cluster('east').kubectl(['-nshop', ...args]);
  await east('run', 'client', `--image=${TOOLBOX_IMAGE}`);
  const call = () =>
    east('exec', 'client', '--', 'curl', '-sS', '-m2', 'api.shop.svc.clusterset.local');
  expect(await waitFor('the call', call)).toBe('from west');
});

test('an admin signs in through OpenID Connect, and sees the clusters', async () => {
  const browser = await chromium.launch({
    executablePath: findProgram(['chromium', 'chromium-browser'], process.env),
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${hub.url}/atoll/clusters`);
  const opened = page.waitForEvent('popup');
  await page.getByRole('button', { name: 'Sign in' }).click();
  const popup = await opened;
  await popup.locator('[name=login]').fill('admin');
  await popup.locator('[name=password]').fill('any');
  await popup.getByRole('button', { name: 'Sign-in' }).click();
  await popup.getByRole('button', { name: 'Continue' }).click();
  await expect.poll(() => page.locator('body').innerText()).toMatch(/east[^]*global[^]*west/);
});

test('projects may use the global cluster only in single-cluster mode, and an upgrade loses nothing', async () => {
  const onGlobal = () =>
    apply(
      project('tools', { clusters: [{ name: 'global' }] }),
      namespace('tools', 'tools', [{ name: 'global' }]),
    );
  await expect(onGlobal()).rejects.toThrow(/global cluster/);
  await helmUpgrade({
    deploymentMode: 'single-cluster',
    globalCluster: { ...values.globalCluster, import: false },
    // The portal also starts with no identity provider.
    oidc: {},
  });
  await waitFor('the project', onGlobal);
  expect(await global.kubectl(['get', 'namespace', 'tools', '-oname'])).toBe('namespace/tools');
  expect(await global.kubectl(['get', 'clusterrolebindings', '-oname'])).not.toContain(
    'atoll-portal',
  );
  await expect.poll(() => atollctl('get clustersets')).toMatch(/prod\s+yes/);
});
