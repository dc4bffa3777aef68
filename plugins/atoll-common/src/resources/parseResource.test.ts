import { expect, test } from 'vitest';
import { projectKind } from '../kinds/Project';
import { parseResource } from './parseResource';

const project = (spec = {}, metadata = {}) => ({
  metadata: { name: 'shop', ...metadata },
  spec: { owner: 'Group:default/Team-Shop', clusters: [{ name: 'east' }], ...spec },
});

test('fills in defaults, and reads numbers as text', () => {
  expect(parseResource(projectKind, project({}, { name: 4711 }))).toMatchObject({
    metadata: { name: '4711' },
    spec: { owner: 'group:default/Team-Shop', members: [] },
  });
});

test.each([
  [project({ cluster: [] }), 'spec: Unrecognized key: "cluster"'],
  [project({ owner: undefined }), 'spec.owner: is required'],
  [project({ owner: 'team-shop' }), 'spec.owner: must be a full reference'],
  [project({ clusters: [{ name: 'a' }, { name: 'a' }] }), 'spec.clusters[1]: "a" is listed twice'],
  [project({ description: 'a\u0000b' }), 'spec.description: must not contain control'],
  [project({}, { name: 'Shop' }), 'metadata.name: must be lower-case'],
  [project({}, { project: 'other' }), 'metadata.project: a Project is not inside a project'],
  [project({}, { annotations: { 'atoll.dev/paused-until': 'soon' } }), 'must be a date and time'],
])('names the field that is wrong (%#)', (document, message) => {
  expect(() => parseResource(projectKind, document)).toThrow(message);
});
