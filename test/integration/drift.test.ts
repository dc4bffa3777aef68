import { projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const web = { name: 'web', project: 'shop' };
const PAUSE = 'atoll.dev/paused-until';
const RAISE = 'patch resourcequota atoll -p {"spec":{"hard":{"pods":"99"}}}';
let platform, owner;

beforeAll(async () => {
  platform = await openPlatform(['east']);
  owner = platform.hub.as('owner');
  const clusters = [{ name: 'east', quota: { pods: 2, 'requests.cpu': '0.5' } }];
  await platform.hub
    .as('admin')
    .applyAll([
      project('shop', { policy: { networkIsolation: true } }),
      namespace('shop', 'web', clusters),
    ]);
  await untilReady(owner, projectNamespaceKind, web);
});
afterAll(() => platform?.close());

const kubectl = line => platform.lab.cluster('east').kubectl([...line.split(' '), '-nweb']);
const pods = () => kubectl('get resourcequota atoll -ojsonpath={.spec.hard.pods}');
const repairs = async () =>
  (await owner.history(projectNamespaceKind, web)).filter(entry => entry.verb === 'repair');
const readiness = () => platform.readiness(projectNamespaceKind, web);

async function snapshot() {
  const { items } = JSON.parse(
    await kubectl('get resourcequotas,limitranges,networkpolicies,rolebindings -ojson'),
  );
  const { labels } = (await platform.read('east', 'namespace', 'web')).metadata;
  return [labels, ...items.map(({ spec, subjects }) => spec ?? subjects)];
}

test.each([
  [RAISE, 'ResourceQuota web/atoll on east after an edit by kubectl-patch'],
  ['patch resourcequota atoll -p {"spec":{"hard":{"secrets":"0"}}}', 'ResourceQuota'],
  ['delete resourcequota atoll --wait=false', 'after its deletion'],
  ['delete limitrange atoll --wait=false', 'LimitRange'],
  [
    'patch networkpolicy atoll-isolation -p {"spec":{"podSelector":{"matchLabels":{"a":"b"}}}}',
    'NetworkPolicy',
  ],
  ['set subject rolebinding atoll:admin:admin --user=mallory', 'RoleBinding'],
  [
    'label namespace web pod-security.kubernetes.io/enforce=privileged --overwrite',
    'Namespace web',
  ],
  ['label namespace web atoll.dev/managed- atoll.dev/project-', 'Namespace web'],
])('kubectl %s is undone once, and recorded', async (edit, record) => {
  const [before, earlier] = [await snapshot(), await repairs()];
  await kubectl(edit);
  await expect
    .poll(repairs)
    .toMatchObject([{ actor: 'atoll', detail: expect.stringContaining(record) }, ...earlier]);
  expect(await snapshot()).toEqual(before);
});

test.each(['resourcequota atoll', 'namespace web'])(
  'a pause on the %s holds until it ends',
  async object => {
    await kubectl(`annotate ${object} ${PAUSE}=2999-01-01T00:00:00Z`);
    await kubectl(RAISE);
    await expect.poll(readiness).toMatchObject({ reason: 'Paused' });
    expect(await pods()).toBe('99');
    await kubectl(
      `annotate ${object} ${PAUSE}=${new Date(Date.now() + 1000).toISOString()} --overwrite`,
    );
    await expect.poll(pods).toBe('2');
    await untilReady(owner, projectNamespaceKind, web);
  },
);

test('a controller that keeps applying a field is reported, and not fought', async () => {
  const applyAsArgo = value =>
    platform.lab
      .cluster('east')
      .kubectl(
        ['apply', '--server-side', '--force-conflicts', '--field-manager=argocd-controller', '-f-'],
        {
          input: JSON.stringify({
            apiVersion: 'v1',
            kind: 'ResourceQuota',
            metadata: { namespace: 'web', name: 'atoll' },
            spec: { hard: { pods: value } },
          }),
        },
      );
  for (let round = 0; round < 2; round++) {
    await applyAsArgo('7');
    await expect.poll(pods).toBe('2');
  }
  await applyAsArgo('7');
  await expect.poll(readiness).toMatchObject({
    reason: 'Conflict',
    message: expect.stringContaining('argocd-controller keeps changing ResourceQuota'),
  });
  expect(await pods()).toBe('7');

  await applyAsArgo('2');
  await untilReady(owner, projectNamespaceKind, web);
});

test('a namespace that is deleted outside is reported, and made again only when asked', async () => {
  await kubectl('delete namespace web');
  await platform.hub.restart();
  await expect.poll(readiness).toMatchObject({ reason: 'DeletedOutside' });
  await expect
    .poll(() => platform.hub.notifications)
    .toContainEqual(
      expect.objectContaining({
        to: ['group:default/team-shop'],
        description: expect.stringContaining('Someone deleted Namespace web'),
      }),
    );
  expect(await platform.read('east', 'namespace', 'web')).toBeUndefined();

  await platform.hub.atollctl('recreate web -p shop', '', 'owner');
  await untilReady(owner, projectNamespaceKind, web);
  expect(await pods()).toBe('2');
});
