import { expect, test } from 'vitest';
import { importProblem } from './importProblem';

const check = (folder, specifier, declared = true) =>
  importProblem(
    { folder, dependencies: declared ? { [specifier]: '*' } : {} },
    `${folder}/src/file.ts`,
    specifier,
  );

test.each([
  ['plugins/atoll-backend-module-mesh', '@atoll/backstage-plugin-atoll-backend-module-governance'],
  ['plugins/catalog-backend-module-atoll', '@atoll/backstage-plugin-atoll-backend'],
  ['plugins/atoll-common', '@atoll/backstage-plugin-atoll-node'],
  ['plugins/atoll', '@atoll/kube'],
  ['packages/agent', '@atoll/backstage-plugin-atoll-common'],
])('%s may not import %s', (folder, specifier) => {
  expect(check(folder, specifier)).toBe('points the wrong way');
});

test('a module may import -node, once it declares it', () => {
  const args = ['plugins/atoll-backend-module-mesh', '@atoll/backstage-plugin-atoll-node'];
  expect(check(...args)).toBeUndefined();
  expect(check(...args, false)).toMatch(/not a dependency/);
});

test('agents import nothing of Backstage, and no path leaves a package', () => {
  expect(check('packages/kube', '@backstage/errors')).toMatch(/Backstage/);
  expect(check('packages/kube', '../../agent/src/main')).toMatch(/out of its package/);
});
