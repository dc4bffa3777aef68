import { dnsLabel } from '@atoll/backstage-plugin-atoll-common';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planImports } from './planImports';

test.for([
  ['kind-east', 'kind-east'],
  ['arn:aws:eks:eu-west-1:111122223333:cluster/Shop_Prod', 'shop-prod'],
  ['gke_retail_europe-west1_shop', 'shop'],
  ['kubernetes-admin@lab.example.com', 'lab-example-com'],
])('the context %s becomes the cluster %s', ([context, name]) => {
  expect(planImports([context], {})).toEqual([{ context, name, isGlobal: true }]);
});

test('the global cluster comes first, and a choice renames nothing', () => {
  expect(planImports(['a/x', 'b/x', 'c'], { chosen: ['b/x'], global: 'c' })).toEqual([
    { context: 'c', name: 'c', isGlobal: true },
    { context: 'b/x', name: 'x-2', isGlobal: false },
  ]);
  expect(() => planImports(['a'], { chosen: ['b'] })).toThrow('no context "b". It has: a');
});

test('any contexts get valid names, each its own', () => {
  const contexts = fc.uniqueArray(fc.string({ minLength: 1, maxLength: 90 }), { minLength: 1 });
  fc.assert(
    fc.property(contexts, all => {
      const names = planImports(all, {}).map(each => dnsLabel().parse(each.name));
      expect(new Set(names).size).toBe(all.length);
    }),
    { seed: 1 },
  );
});
