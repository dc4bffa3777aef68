import { expect, test } from 'vitest';
import { changedFields } from './changedFields';

const changes = (from, to) =>
  changedFields({ metadata: {}, spec: from }, { metadata: {}, spec: to });
const [kim, lee] = ['kim', 'lee'].map(ref => ({ ref, role: 'viewer' }));

test('an item that leaves a list is the one that is named, and not those after it', () => {
  expect(changes({ members: [kim, lee] }, { members: [lee] })).toEqual([
    { field: 'spec.members[kim]', from: kim },
  ]);
  expect(changes({ members: [kim, lee] }, { members: [{ ...lee, role: 'admin' }, kim] })).toEqual([
    { field: 'spec.members[lee].role', from: 'viewer', to: 'admin' },
  ]);
});

test.each([
  [['east', 'west'], ['west']],
  [[kim, { ...kim, role: 'admin' }], [kim]],
])('a list without a name for each item is shown whole', (from, to) => {
  expect(changes({ list: from }, { list: to })).toEqual([{ field: 'spec.list', from, to }]);
});
