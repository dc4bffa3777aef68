import { expect, test } from 'vitest';
import { demotedMembers, subjectsToRemove } from './planRemoval';

const project = (owner, members) =>
  [[owner, 'admin'], ...Object.entries(members)].map(([ref, role]) => ({ ref, role }));

test('a member who leaves or gets a lower role is demoted, and no other', () => {
  const before = project('a', { a: 'viewer', b: 'admin', c: 'developer', d: 'viewer', e: 'admin' });
  const after = project('e', { a: 'viewer', B: 'admin', c: 'admin' });
  expect(demotedMembers(before, after).sort()).toEqual(['a', 'd']);
});

const kim = { kind: 'User', name: 'kim' };
const robot = { kind: 'ServiceAccount', namespace: 'web', name: 'ci' };
const binding = (name, subjects, annotations) => ({
  metadata: { namespace: 'web', name, annotations },
  subjects,
});
const own = { 'atoll.dev/owner': 'ProjectNamespace/shop/web' };

test('a demoted admin stays only in the binding of the lower role', () => {
  const removal = { demoted: [kim], wanted: [binding('atoll:viewer:view', [kim])] };
  const from = live => subjectsToRemove(live, removal);
  expect(from(binding('atoll:viewer:view', [kim], own))).toEqual([]);
  expect(from(binding('atoll:admin:admin', [kim], own))).toEqual([kim]);
  expect(from(binding('mine', [kim, robot, { ...kim, kind: 'Group' }]))).toEqual([kim]);
});

test('a ServiceAccount is found in each way that it can be bound', () => {
  const subjects = [
    { kind: 'ServiceAccount', name: 'ci' },
    { kind: 'User', name: 'system:serviceaccount:web:ci' },
  ];
  expect(subjectsToRemove(binding('mine', subjects), { demoted: [robot], wanted: [] })).toEqual(
    subjects,
  );
});
