import { glob, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  clusterKind,
  exportGrantKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../lab';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

let platform, admin;

const budget = pods => ({ clusters: [{ name: 'east', quota: { pods } }] });
const taking = pods => [{ name: 'east', quota: { pods } }];

beforeAll(async () => {
  platform = await openPlatform(['east']);
  admin = platform.hub.as('admin');
  await admin.applyAll([
    namespace('shop', 'web', taking(9)),
    project('shop', {
      ...budget(10),
      members: [{ ref: 'user:default/developer', role: 'developer' }],
    }),
    project('team-9', { ...budget(10), owner: 'group:default/others' }),
    project('team-10', { owner: 'group:default/others' }),
  ]);
});
afterAll(() => platform?.close());

const names = async (query, user = 'admin') => {
  const { items, total } = await platform.hub.as(user).page(projectKind, query);
  return [total, ...items.map(each => each.metadata.name)].join();
};
const published = async name =>
  (
    await fetch(`${platform.hub.url}/api/atoll/v1alpha1/${name}.json`, {
      headers: { authorization: 'Bearer mock-none-token' },
    })
  ).json();
const ajv = () => new Ajv({ strict: false, validateFormats: false, allErrors: true });

test('a list is searched, filtered, sorted and paged', async () => {
  expect(await names({ search: 'OTHERS', sort: 'name' })).toBe('2,team-9,team-10');
  expect(await names({ sort: '-name', offset: 1, limit: 1 })).toBe('3,team-9');
  await expect
    .poll(() => names({ filter: ['allocatedPercent>79', 'clusters=east'] }))
    .toBe('1,shop');
  await expect(names({ limit: 501 })).rejects.toThrow('limit');
  await expect(names({ filter: ['ready'] })).rejects.toThrow('such as ready=no');
});

test('totals and facets tell nothing of what the caller may not see', async () => {
  expect(await platform.hub.as('owner').page(projectKind, { limit: 0, facets: ['name'] })).toEqual({
    items: [],
    total: 1,
    facets: { name: ['shop'] },
  });
});

test.each([
  ['admin', 'update,delete', 'update,delete,recreate'],
  ['owner', 'update', 'update,delete,recreate'],
  ['developer', '', ''],
  ['auditor', '', ''],
])('%s is told what they may do', async (user, toProject, toNamespace) => {
  const hub = platform.hub.as(user);
  expect((await hub.verbs(projectKind, { name: 'shop' })).join()).toBe(toProject);
  const { items, verbs } = await hub.page(projectNamespaceKind, { verbs: true });
  expect(verbs[items[0].metadata.uid].join()).toBe(toNamespace);
  expect((await hub.page(projectNamespaceKind, { may: 'delete' })).total).toBe(toNamespace ? 1 : 0);
});

test('a budget and its namespace shrink together in either order, and a refusal names its first cause', async () => {
  const shop = pods =>
    project('shop', {
      ...budget(pods),
      members: [{ ref: 'user:default/developer', role: 'developer' }],
    });
  await admin.applyAll([shop(5), namespace('shop', 'web', taking(5))]);
  await admin.applyAll([namespace('shop', 'web', taking(9)), shop(10)]);
  await expect(
    admin.applyAll([namespace('new', 'api'), project('new', { clusters: [{ name: 'nowhere' }] })]),
  ).rejects.toMatchObject({
    document: 1,
    message: expect.stringContaining('nowhere'),
  });
});

test('an old copy of a resource applies if it changes nothing, and conflicts if it would', async () => {
  const old = await admin.get(projectKind, { name: 'team-9' });
  const labelled = labels => ({ metadata: { name: 'team-9', labels }, spec: old.spec });
  await admin.apply(projectKind, labelled({ a: 'b' }));
  await expect(admin.apply(projectKind, old)).rejects.toMatchObject({ status: 409 });
  await admin.apply(projectKind, labelled());
  expect((await admin.apply(projectKind, old)).outcome).toBe('unchanged');
});

test("the editors' schema takes the docs' examples, and marks a misspelt field", async () => {
  const isValid = ajv().compile(await published('schema'));
  const files = await Array.fromAsync(
    glob(join(ROOT, 'docs/examples/*.yaml'), { exclude: ['**/{web-server,fleet-workflow}.yaml'] }),
  );
  expect(files.length).toBeGreaterThan(4);
  for (const file of files)
    expect(isValid(parse(await readFile(file, 'utf8'))) || isValid.errors, file).toBe(true);
  expect(isValid(project('shop', { member: [] }))).toBe(false);
  expect(isValid(project('Shop'))).toBe(false);
});

test('the OpenAPI document is valid, and describes the answers', async () => {
  const api = await published('openapi');
  expect(await new Validator().validate(structuredClone(api))).toEqual({ valid: true });
  const answers = [
    ['/me', await admin.me()],
    ['/changes', await admin.changes({ since: 0 })],
    [
      '/resources/projects/{name}/history',
      await admin.historyPage(projectKind, { name: 'shop' }, {}),
    ],
    ...(await Promise.all(
      [clusterKind, projectKind, projectNamespaceKind, exportGrantKind].map(async kind => [
        `/resources/${kind.plural}`,
        await admin.page(kind, { verbs: true }),
      ]),
    )),
  ];
  for (const [path, answer] of answers) {
    const { schema } = api.paths[path].get.responses[200].content['application/json'];
    const isValid = ajv().compile({ ...schema, components: api.components });
    expect(isValid(answer) || isValid.errors, path).toBe(true);
  }
  expect(api.paths).toHaveProperty(['/resources/exportrequests/{name}/actions/approve', 'post']);
});
