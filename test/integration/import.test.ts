import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { clusterKind, extensionInstallKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { freePort, untilReady } from '../lab';
import { clusterSet } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { servingCertificate } from './hub/servingCertificate';

let platform, admin, west;

beforeAll(async () => {
  platform = await openPlatform(['east'], { spare: ['west'] });
  admin = platform.hub.as('admin');
  west = platform.lab.cluster('west');
});
afterAll(() => platform?.close());

/** The checks that did not pass, of an import that is refused. */
const refusalOf = request =>
  admin.importCluster({ name: 'west', ...request }).then(
    () => Promise.reject(new Error('It was imported')),
    error => error.checks.filter(check => check.status === 'failed'),
  );
const failed = (name, text) => [
  { name, status: 'failed', message: expect.stringContaining(text), remedy: expect.any(String) },
];
const withUser = user => {
  const kubeconfig = parse(west.kubeconfig());
  kubeconfig.users[0].user = user;
  return stringify(kubeconfig);
};

test('a dry run reports every check, from a kubeconfig as people save it', async () => {
  const kubeconfig = `\uFEFF# Mine\n---\n${west.kubeconfig()}\n---\n`.replaceAll('\n', '\r\n');
  const { checks } = await admin.importCluster({ name: 'west', kubeconfig }, { dryRun: true });
  expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual(
    [
      'credential',
      'reachability',
      'tls',
      'authentication',
      'version',
      'permissions',
      'identity',
    ].map(name => `${name} passed`),
  );
});

test('each failure is put down to its own check', async () => {
  const east = platform.lab.cluster('east').connection;
  const attempt = change => refusalOf({ connection: { ...west.connection, ...change } });
  const expired = `e30.${Buffer.from('{"exp":1000000000}').toString('base64url')}.x`;
  expect(await attempt({ token: undefined })).toEqual(
    failed('credential', 'nothing to sign in with'),
  );
  expect(await attempt({ ca: 'LS0tLS1CRUdJTg==' })).toEqual(failed('credential', 'cannot be used'));
  expect(await attempt({ server: `https://127.0.0.1:${await freePort()}` })).toEqual(
    failed('reachability', 'ECONNREFUSED'),
  );
  expect(await attempt({ ca: east.ca })).toEqual(failed('tls', 'certificate'));
  expect(await attempt({ serverName: 'other.example.com' })).toEqual(
    failed('tls', 'other.example.com'),
  );
  expect(await attempt({ token: 'wrong' })).toEqual(failed('authentication', 'does not accept'));
  expect(await attempt({ token: expired })).toEqual(failed('authentication', 'expired at 2001'));
  expect(await refusalOf({ kubeconfig: west.kubeconfig('developer') })).toEqual([
    ...failed('permissions', 'bind clusterroles/cluster-admin'),
    ...failed('identity', 'cannot be read'),
  ]);
  expect(await attempt(east)).toEqual(failed('identity', 'already here, as "east"'));
  expect(await refusalOf({ name: 'east', connection: west.connection })).toEqual(
    failed('identity', 'a different cluster'),
  );
});

test('a redirect is not followed', async () => {
  const server = createSecureServer(
    await servingCertificate(platform.lab, 'west'),
    (request, response) =>
      response.writeHead(307, { location: `${west.server}${request.url}` }).end(),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const connection = { ...west.connection, server: `https://127.0.0.1:${server.address().port}` };
  expect(await refusalOf({ connection })).toEqual(failed('reachability', 'redirect'));
});

test('the hub runs and reads nothing that a kubeconfig names', async () => {
  const [trace, tokenFile] = ['ran', 'token'].map(name => join(platform.lab.dir, name));
  await writeFile(tokenFile, west.connection.token);
  for (const [user, cause] of [
    [{ exec: { command: 'touch', args: [trace] } }, 'exec'],
    [
      { 'auth-provider': { name: 'gcp', config: { 'cmd-path': 'touch', 'cmd-args': trace } } },
      'auth-provider',
    ],
    [{ tokenFile }, 'tokenFile'],
    [{ 'client-certificate': tokenFile, 'client-key': tokenFile }, 'client-certificate'],
  ]) {
    const checks = await refusalOf({ kubeconfig: withUser(user) });
    expect(checks).toEqual(failed('credential', cause));
    expect(checks[0].remedy).toContain('atollctl import');
  }
  expect(existsSync(trace)).toBe(false);
});

test('only admins import, and nothing so far has touched the cluster', async () => {
  for (const user of ['auditor', 'owner', 'service']) {
    await expect(
      platform.hub.as(user).importCluster({ name: 'west', connection: west.connection }),
    ).rejects.toMatchObject({ status: 403 });
  }
  expect(await platform.read('west', 'namespace', 'atoll-system')).toBeUndefined();
  expect(await admin.list(clusterKind)).toHaveLength(1);
});

test("atollctl uses a login on the person's machine, and sends only the account", async () => {
  const apiVersion = 'client.authentication.k8s.io/v1';
  const answer = JSON.stringify({
    apiVersion,
    kind: 'ExecCredential',
    status: { token: west.connection.token },
  });
  const path = join(platform.lab.dir, 'login.kubeconfig');
  await writeFile(path, withUser({ exec: { apiVersion, command: 'echo', args: [answer] } }));

  const line = `import west --kubeconfig ${path}`;
  expect(await platform.hub.atollctl(`${line} --dry-run`)).toMatch(
    /credential +passed +Your login stays/,
  );
  expect(await platform.read('west', 'namespace', 'atoll-system')).toBeUndefined();
  platform.hub.requestBodies.length = 0;
  await platform.hub.atollctl(`${line} --wait`);
  expect(JSON.stringify(platform.hub.requestBodies)).toContain(west.server);
  expect(JSON.stringify(platform.hub.requestBodies)).not.toContain(west.connection.token);
  expect((await platform.read('west', 'secrets', '-natoll-system')).items).toHaveLength(1);
});

test('atollctl reads a token file, and says what to do about a missing login program', async () => {
  const path = join(platform.lab.dir, 'other.kubeconfig');
  const attempt = async user => {
    await writeFile(path, withUser(user));
    return platform.hub.atollctl(`import west --kubeconfig ${path} --dry-run`);
  };
  expect(await attempt({ tokenFile: 'token' })).toContain('imported (dry run)');
  await expect(attempt({ exec: { command: 'no-such-login' } })).rejects.toThrow(
    'Install its login program',
  );
  const line = `import west --server ${west.server} --ca-file ${path}.ca --token-file - --dry-run`;
  await writeFile(`${path}.ca`, west.connection.ca);
  expect(await platform.hub.atollctl(line, `${west.connection.token}\n`)).toContain(
    'imported (dry run)',
  );
});

test('the oldest supported Kubernetes works, and a range that excludes it refuses it', async () => {
  const old = await platform.lab.addCluster({ name: 'old', version: '1.30.3' });
  await platform.hub.restart({ clusters: { versions: { min: '1.31' } } });
  expect(await refusalOf({ name: 'old', connection: old.connection })).toEqual(
    failed('version', '1.30.3 is outside the accepted 1.31 or later'),
  );

  await platform.hub.restart({});
  await admin.importCluster({ name: 'old', role: 'global', connection: old.connection });
  const { status } = await untilReady(admin, clusterKind, { name: 'old' });
  expect(status.network).toEqual({ podCidrs: [old.podCidr], serviceCidrs: [old.serviceCidr] });
  await admin.applyAll([clusterSet('lab', { clusters: ['old'] })]);
  await expect
    .poll(async () => (await admin.list(extensionInstallKind)).filter(each => each.status.release))
    .toHaveLength(2);
  await expect(
    admin.importCluster({
      name: 'second',
      role: 'global',
      connection: (await platform.lab.addCluster({ name: 'second' })).connection,
    }),
  ).rejects.toThrow('There is one global cluster');
});
