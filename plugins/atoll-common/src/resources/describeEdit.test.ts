import { expect, test } from 'vitest';
import { describeEdit } from './describeEdit';
import { describeProblem } from './describeProblem';

const [kim, lee] = [
  { ref: 'kim', role: 'viewer' },
  { ref: 'lee', role: 'admin' },
];
const east = pods => ({ clusters: [{ name: 'east', quota: { pods } }] });
const secret = value => ({
  objects: [{ kind: 'Secret', metadata: { name: 'pull' }, data: { key: value } }],
});

test.each([
  [{ members: [kim, lee] }, { members: [lee] }, 'Removed kim as viewer from members'],
  [{}, { members: [kim] }, 'Added kim to members as viewer'],
  [
    { members: [kim] },
    { members: [{ ...kim, role: 'admin' }] },
    'Changed role of kim from viewer to admin',
  ],
  [east('1'), east('2'), 'Changed pods of quota of east from 1 to 2'],
  [{ clusters: [] }, east('2'), 'Added east to clusters with pods 2'],
  [{ consumers: ['a'] }, { consumers: ['b', 'a'] }, 'Added b to consumers'],
  [{}, { projects: [] }, 'Set projects to none'],
  [{ consumers: ['a'] }, {}, 'Removed consumers, which was a'],
  [{}, { policy: { networkIsolation: true } }, 'Set network isolation of policy to on'],
  [secret('secret:1'), secret('secret:2'), 'Changed key of data of Secret pull'],
])('%j to %j reads "%s"', (before, after, sentence) => {
  expect(describeEdit({ metadata: {}, spec: before }, { metadata: {}, spec: after })).toEqual([
    sentence,
  ]);
});

test.each([
  [
    'spec.clusters[0].quota["requests.cpu"]',
    'must be a whole number',
    'requests.cpu must be a whole number',
  ],
  ['spec.expiresAt', 'is in the past', 'Expires at is in the past'],
  ['spec.clusters[0].quota["pods"]', 'asked for 9 pods on east', 'Asked for 9 pods on east'],
  ['spec.clusters[0].name', 'east has a namespace "a" already', 'east has a namespace "a" already'],
])('a problem with %s shows no path', (field, message, words) => {
  expect(describeProblem({ field, message })).toBe(words);
});
