import { expect, test } from 'vitest';
import { identityOn } from './identityOn';
import { parseKubeCall } from './parseKubeCall';

const parse = (path, headers = {}) => parseKubeCall(`/clusters/east/kube${path}`, headers);

test.each([
  ['/api/v1/namespaces/web/pods?watch=true', 'web'],
  ['/apis/apps/v1/watch/namespaces/web/deployments', 'web'],
  ['/api/v1/pods?fieldSelector=/namespaces/web/../x', undefined],
])('%s passes as it is, and is in the namespace %s', (path, namespace) => {
  expect(parse(path)).toMatchObject({ cluster: 'east', path, namespace });
});

test.each(['/../v3', '/api/..', '/api/%2e%2E/x', '/api%2f..%2fx', '/api/.\\x', '/api/..;/x', 'x'])(
  '%s is refused',
  path => expect(() => parse(path)).toThrow('not a path'),
);

test('no header passes that says who is calling, or drops one', () => {
  const sent = {
    authorization: 'a',
    cookie: 'b',
    connection: 'impersonate-user',
    accept: 'c',
    'x-remote-user': 'd',
  };
  expect(parse('/api', sent).headers).toEqual({ accept: 'c' });
  expect(() => parse('/api', { 'impersonate-extra-scopes': 'x' })).toThrow('Leave out --as');
});

const identity = (signIn, refs, bound = []) =>
  identityOn(
    { metadata: { name: 'east' }, spec: { signIn } },
    { ref: refs[0], refs },
    bound.map(ref => ({ ref })),
  );

test('the caller has the spelling that is bound, and only the groups that are', () => {
  const refs = ['user:default/kim', 'group:default/shop', 'group:default/ops', 'group:other/shop2'];
  const bound = [
    'user:default/Kim',
    'group:default/Shop',
    'group:default/bank',
    'group:other/shop2',
  ];
  expect(identity({ userName: '{name}', groupName: 'oidc:{name}' }, refs, bound)).toEqual({
    user: 'Kim',
    groups: ['oidc:Shop'],
  });
});

test("nobody gets a name of the system, or one that could be someone else's", () => {
  const refs = ['user:default/admin', 'group:default/masters'];
  expect(identity({ groupName: 'system:{name}' }, refs, refs).groups).toEqual([]);
  expect(() => identity({ userName: 'system:{name}' }, refs)).toThrow("is the system's");
  expect(() => identity({ userName: '{name}' }, ['user:guests/admin'])).toThrow("someone else's");
  expect(() => identity(undefined, ['service:ci'])).toThrow('no person');
});
