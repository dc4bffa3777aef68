import { makeValidator } from '@backstage/catalog-model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityNames } from './entityNames';
import { EntitySet } from './EntitySet';

const label = fc.stringMatching(/^[ab]([-ab]{0,61}[ab])?$/, { size: 'max' });
const project = owner => ({ kind: 'Project', name: 'shop', facts: { owner, clusters: ['east'] } });
const namespace = name => ({
  kind: 'ProjectNamespace',
  project: 'shop',
  name,
  facts: { partOf: 'shop', clusters: ['east'] },
});

test('names are valid, and differ whenever their parts do', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(label, label), { selector: String }), pairs => {
      const names = pairs.map(pair => entityNames.namespace(...pair));
      expect(names.filter(name => !makeValidator().isValidEntityName(name))).toEqual([]);
      expect(new Set(names).size).toBe(pairs.length);
    }),
    { seed: 1 },
  );
  expect(entityNames.namespace('a-b', 'c')).not.toBe(entityNames.namespace('a', 'b-c'));
});

test('two 63-character namespaces that differ in the last are two entities, for good', () => {
  const entries = ['a', 'b'].map(last => namespace('n'.repeat(62) + last));
  const { added } = new EntitySet('unknown').update(entries);
  expect(added.map(entity => entity.metadata.name)).toMatchInlineSnapshot(`
    [
      "ns.shop.nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn_5e829987df",
      "ns.shop.nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn_5190299fd4",
    ]
  `);
});

test("a project's new owner reaches its namespaces, and an unchanged entry changes nothing", () => {
  const entities = new EntitySet('group:default/platform');
  entities.update([project('group:default/a'), namespace('web')]);
  expect(entities.update([namespace('web')])).toEqual({ added: [], removed: [], retied: [] });

  const { added } = entities.update([project('group:default/b')]);
  expect(added.map(entity => entity.spec.owner)).toEqual(['group:default/b', 'group:default/b']);

  const { removed } = entities.update([{ ...namespace('web'), facts: undefined }]);
  expect(removed.map(entity => entity.metadata.name)).toEqual(['ns.shop.web']);
  expect(entities.all()).toHaveLength(1);
});
