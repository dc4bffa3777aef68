import { once } from 'node:events';
import { createServer } from 'node:https';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  clusterKind,
  memberRemovalKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeClient } from '@atoll/kube';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';
import { mockServices } from '@backstage/backend-test-utils';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Upstreams } from '../../plugins/atoll-backend/src/clusters/kubectl/Upstreams';
import { serveOverTls, toolsThroughHub, untilReady, waitFor } from '../lab';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const developer = role => [{ ref: 'user:default/developer', role }];
let platform, hub, admin, tls;

async function apply(...documents) {
  const results = await admin.applyAll(documents);
  for (const { metadata } of await admin.list(projectNamespaceKind))
    await untilReady(admin, projectNamespaceKind, metadata);
  await waitFor('the removals', async () => !(await admin.list(memberRemovalKind)).length);
  return results;
}

const toolsOf = (user, name = 'staging') =>
  toolsThroughHub({ url: hub.url, token: hub.tokenOf(user) }, name, platform.lab.dir);
const call = (user, path, headers) =>
  fetch(`${hub.url}/api/atoll/v1alpha1/clusters/east/kube${path}`, {
    headers: { authorization: `Bearer ${hub.tokenOf(user)}`, ...headers },
  });
const staging = members => namespace('shop', 'staging', undefined, { members });

/** Resolves once it is open. `isOpen` turns false when it ends. */
async function watch(user, name) {
  const response = await call(
    user,
    `/api/v1/namespaces/${name}/configmaps?watch=true&resourceVersion=0`,
  );
  expect(response.status).toBe(200);
  const stream = { isOpen: true };
  void response
    .text()
    .catch(() => {})
    .then(() => (stream.isOpen = false));
  return stream;
}

beforeAll(async () => {
  platform = await openPlatform(['east']);
  ({ hub } = platform);
  admin = hub.as('admin');
  await apply(
    project('shop', { members: developer('viewer') }),
    staging(developer('developer')),
    namespace('shop', 'production'),
  );
});
afterAll(async () => {
  tls?.close();
  await platform?.close();
});

test('without TLS the kubeconfig says what to set, and with it a cluster with no sign-in goes through the hub', async () => {
  await expect(hub.atollctl('kubeconfig staging --through-hub')).rejects.toThrow(
    'atoll.kubectl.url',
  );
  tls = await serveOverTls(hub.port, join(platform.lab.dir, 'tls'));
  await hub.restart({ kubectl: tls.kubectl });
  await untilReady(admin, clusterKind, { name: 'east' });
  const kubeconfig = await hub.atollctl('kubeconfig staging', undefined, 'developer');
  expect(kubeconfig).toContain(`server: ${tls.kubectl.url}/api/atoll/v1alpha1/clusters/east/kube`);
  expect(kubeconfig).not.toMatch(/token:|mock/);
  expect(await hub.atollctl('kubeconfig staging --no-through-hub')).not.toContain('/api/atoll');
});

test('the cluster sees the person and their bound groups, and its RBAC decides', async () => {
  const { stdout } = await (await toolsOf('owner'))('kubectl auth whoami -ojson');
  expect(JSON.parse(stdout).status.userInfo).toEqual({
    username: 'user:default/owner',
    groups: ['group:default/team-shop', 'system:authenticated'],
  });

  const run = await toolsOf('developer');
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'mine' } });
  await run('kubectl apply -f-', { input });
  await run('kubectl delete configmap mine');
  await run('kubectl get configmaps -nproduction');
  await expect(run('kubectl apply -f- -nproduction', { input })).rejects.toThrow(
    'User "user:default/developer" cannot create',
  );
  await expect(run('kubectl get nodes')).rejects.toThrow('Forbidden');
  await expect(run('kubectl get pods --as=system:admin')).rejects.toThrow('Leave out --as');
});

test.each([
  ['outsider', 403, 'has no role'],
  ['auditor', 403, 'has no role'],
  ['service', 403, 'has no role'],
  // A platform admin has no more there than the cluster gives that name.
  ['second-admin', 403, 'User "user:default/second-admin" cannot list'],
])('%s gets %i', async (user, code, message) => {
  expect(await (await call(user, '/api/v1/secrets')).json()).toMatchObject({
    kind: 'Status',
    code,
    message: expect.stringContaining(message),
  });
});

test("a bad token gets Kubernetes' 401", async () => {
  const response = await call('owner', '/api', { authorization: 'Bearer mock-invalid-token' });
  expect([response.status, (await response.json()).kind]).toEqual([401, 'Status']);
});

test('a member of one namespace sees that one alone, and loses also the bindings that they made', async () => {
  await apply(staging([...developer('developer'), { ref: 'user:default/guest', role: 'admin' }]));
  const seen = await hub.as('guest').list(projectNamespaceKind);
  expect(seen.map(each => each.metadata.name)).toEqual(['staging']);
  await expect(hub.as('guest').applyAll([staging([])])).rejects.toThrow('Only admins of project');
  expect(
    (await hub.proxy('guest', 'east', '/api/v1/namespaces/staging/configmaps/kube-root-ca.crt'))
      .status,
  ).toBe(200);
  const run = await toolsOf('guest');
  await expect(run('kubectl get pods -nproduction')).rejects.toThrow('Forbidden');
  await run('kubectl create rolebinding own --clusterrole=admin --user=user:default/guest');
  const stream = await watch('guest', 'staging');

  await apply(staging(developer('developer')));
  await expect.poll(() => stream.isOpen).toBe(false);
  expect((await platform.read('east', 'rolebinding/own', '-nstaging')).subjects).toBeUndefined();
  expect((await call('guest', '/api')).status).toBe(403);
});

test("removing a member ends their streams where they lose a role, and no one else's", async () => {
  const [lost, others] = await Promise.all([
    watch('developer', 'production'),
    watch('owner', 'production'),
  ]);
  const [{ warnings }] = await apply(project('shop', { members: [] }));
  expect(warnings).toEqual([
    expect.stringContaining('staging also loses user:default/developer as developer'),
  ]);
  await expect.poll(() => lost.isOpen).toBe(false);
  expect(others.isOpen).toBe(true);
  expect((await call('developer', '/api')).status).toBe(403);
  expect(await platform.read('east', 'rolebinding/atoll:developer', '-nstaging')).toBeUndefined();
});

test('someone who is moved from the project to one namespace in one apply has that role', async () => {
  await apply(project('shop', { members: developer('admin') }));
  await apply(staging(developer('developer')), project('shop', { members: [] }));
  expect((await call('developer', '/api/v1/namespaces/production/pods')).status).toBe(403);
  expect((await call('developer', '/api/v1/namespaces/staging/secrets')).status).toBe(200);
});

test('a stream that has outlived its token ends when the catalog no longer has the group', async () => {
  const signIn = mockServices.httpAuth({ pluginId: 'atoll' });
  const expiring = createServiceFactory({
    service: coreServices.httpAuth,
    deps: {},
    factory: () => ({
      credentials: async (...args) =>
        Object.assign(await signIn.credentials(...args), { expiresAt: new Date() }),
    }),
  });
  hub.auth = [mockServices.auth.factory(), expiring];
  const groups = vi.fn(() => [{ type: 'memberOf', targetRef: 'group:default/team-shop' }]);
  Object.defineProperty(hub.relations, 'user:default/owner', { get: groups });
  await hub.restart();
  await untilReady(admin, clusterKind, { name: 'east' });
  const [byGroup, byName] = await Promise.all(
    ['owner', 'developer'].map(user => watch(user, 'staging')),
  );
  await expect.poll(() => groups.mock.calls.length).toBeGreaterThan(2);
  expect([byGroup.isOpen, byName.isOpen]).toEqual([true, true]);

  groups.mockReturnValue([]);
  await expect.poll(() => byGroup.isOpen).toBe(false);
  expect(byName.isOpen).toBe(true);
  hub.auth = undefined;
  await hub.restart();
  await untilReady(admin, clusterKind, { name: 'east' });
});

test("the cluster's audit log names the person", async () => {
  await (
    await toolsOf('owner')
  )('kubectl create configmap audited');
  const entry = async () =>
    (await platform.lab.cluster('east').auditLog()).find(each => each.objectRef.name === 'audited');
  await expect.poll(entry).toMatchObject({
    user: { username: expect.stringMatching(/^system:serviceaccount:atoll-system:/) },
    impersonatedUser: { username: 'user:default/owner' },
  });
});

test("nothing is passed on where impersonation is dropped, since the call would be Atoll's own", async () => {
  const [key, cert] = await Promise.all(
    ['key', 'crt'].map(end => readFile(join(platform.lab.dir, `tls/server.${end}`))),
  );
  const itself = { status: { userInfo: { username: 'system:serviceaccount:atoll-system:atoll' } } };
  const standIn = createServer({ key, cert }, (_, response) =>
    response.end(JSON.stringify(itself)),
  );
  await once(standIn.listen(0, '127.0.0.1'), 'listening');
  const client = new KubeClient({
    server: `https://127.0.0.1:${standIn.address().port}`,
    ca: tls.kubectl.ca,
  });
  onTestFinished(() => void [client.close(), standIn.close()]);
  await expect(new Upstreams().agentFor(client)).rejects.toThrow('drops impersonation');
});

test('a cluster that is down is named', async () => {
  await platform.lab.cluster('east').stopApi();
  expect(await (await call('owner', '/api')).json()).toMatchObject({
    code: 503,
    message: expect.stringContaining('cannot pass this on to east'),
  });
});

test('the configuration can turn it off', async () => {
  await hub.restart({ kubectl: { ...tls.kubectl, enabled: false } });
  expect((await (await call('owner', '/api')).json()).message).toContain('atoll.kubectl.enabled');
  expect(await hub.atollctl('kubeconfig staging')).not.toContain('/api/atoll');
});
