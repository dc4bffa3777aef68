import { expect, test } from 'vitest';
import { describeWrite } from './describeWrite';

const of = (kind, fields) => ({ kind, metadata: { namespace: 'web', name: 'a' }, ...fields });

test.each([
  ['RoleBinding', {}, undefined, 'Create RoleBinding web/a'],
  [
    'ResourceQuota',
    { spec: { hard: { pods: '3', cpu: '1' } } },
    { spec: { hard: { pods: '9', cpu: '1' } } },
    'Change ResourceQuota web/a: spec.hard.pods from "9" to "3"',
  ],
  [
    'RoleBinding',
    { subjects: [{ name: 'kim' }, { name: 'lee' }] },
    { subjects: [{ name: 'kim' }] },
    'Change RoleBinding web/a: subjects from ["kim"] to ["kim","lee"]',
  ],
  [
    'Secret',
    { data: { token: 'new' } },
    { data: { token: 'old' } },
    'Change Secret web/a: data.token',
  ],
])('describes a write of a %s', (kind, wanted, live, expected) =>
  expect(describeWrite(of(kind, wanted), live && of(kind, live))).toBe(expected),
);
