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
  expect([...entities.all()]).toHaveLength(1);
});

const ENTRY = fc.oneof(
  fc.constantFrom('group:default/a', 'group:default/b').map(project),
  fc.constantFrom('web', 'db').map(namespace),
  fc.constant({ kind: 'Cluster', name: 'east', facts: {} }),
);
const CHANGE = fc
  .tuple(ENTRY, fc.constantFrom('put', 'put', 'tie', 'remove'))
  .map(([entry, how]) => {
    const entityRef = how === 'tie' ? `component:default/${entry.name}` : undefined;
    return { ...entry, facts: how === 'remove' ? undefined : { ...entry.facts, entityRef } };
  });

test('the changes add up to the entities and ties that a fresh start gives', () => {
  const byName = entities => new Map([...entities].map(each => [each.metadata.name, each]));
  fc.assert(
    fc.property(fc.array(fc.array(CHANGE, { maxLength: 4 })), pages => {
      const [followed, fresh] = [new EntitySet('unknown'), new EntitySet('unknown')];
      const [catalog, standIns] = [new Map(), new Map()];
      for (const page of pages) {
        const { added, removed, retied } = followed.update(page);
        for (const each of removed) catalog.delete(each.metadata.name);
        for (const each of added) catalog.set(each.metadata.name, each);
        for (const ref of retied) standIns.set(ref, followed.standInFor(ref));
      }
      fresh.load(pages.flat());
      expect(catalog).toEqual(byName(fresh.all()));
      expect(new Map([...standIns].filter(([, entity]) => entity))).toEqual(
        new Map([...fresh.ties()].map(ref => [ref, fresh.standInFor(ref)])),
      );
    }),
    { seed: 1 },
  );
});
