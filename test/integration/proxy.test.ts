import { projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

let platform;

beforeAll(async () => {
  platform = await openPlatform(['east']);
  const admin = platform.hub.as('admin');
  const kubectl = line => platform.lab.cluster('east').kubectl(line.split(' '));
  await admin.applyAll([
    project('shop'),
    project('bank', { owner: 'user:default/banker', members: [] }),
    namespace('shop', 'web'),
    namespace('bank', 'vault'),
  ]);
  for (const { metadata } of await admin.list(projectNamespaceKind))
    await untilReady(admin, projectNamespaceKind, metadata);
  await platform.takeNameFirst('east', namespace('shop', 'theirs'));
  for (const name of ['web', 'vault', 'theirs'])
    await kubectl(`create service clusterip in-${name} --tcp=80 -n${name}`);
  await kubectl('create secret generic password -nweb');
});
afterAll(() => platform?.close());

const read = (user, path, init) => platform.hub.proxy(user, 'east', path, init);
const namesAt = async (user, path) =>
  (await (await read(user, path)).json()).items.map(item => item.metadata.name);

test("people see their own projects' namespaces, and no others", async () => {
  expect(await namesAt('developer', '/api/v1/services')).toEqual(['in-web']);
  expect(await namesAt('banker', '/api/v1/services')).toEqual(['in-vault']);
  expect(await namesAt('auditor', '/api/v1/services')).toEqual(['in-vault', 'in-web']);
  expect(await namesAt('auditor', '/api/v1/services?labelSelector=atoll.dev/project=shop')).toEqual(
    ['in-web'],
  );
  for (const name of ['vault', 'theirs', 'default']) {
    expect(await namesAt('owner', `/api/v1/namespaces/${name}/services`)).toEqual([]);
    expect((await read('owner', `/api/v1/namespaces/${name}/services/in-${name}`)).status).toBe(
      403,
    );
  }
  expect((await read('owner', '/api/v1/namespaces/web/services/in-web')).status).toBe(200);
});

test.each([
  ['outsider', 'GET', '/api/v1/services'],
  ['service', 'GET', '/api/v1/namespaces/web/services'],
  ['admin', 'GET', '/api/v1/namespaces/web/secrets'],
  ['owner', 'GET', '/api/v1/namespaces/web/secrets/password'],
  ['admin', 'DELETE', '/api/v1/namespaces/web/services/in-web'],
])('%s may not %s %s', async (user, method, path) => {
  expect((await read(user, path, { method })).status).toBe(403);
});
