import { expect, test } from 'vitest';
import { folderCycles } from './folderCycles';

const graph = edges => new Map(Object.entries(edges).map(([from, to]) => [from, new Set(to)]));

test('folders may share what they import, and import from themselves', () => {
  expect(folderCycles(graph({ api: ['api', 'store', 'kinds'], kinds: ['store'] }))).toEqual([]);
});

test('an import that goes back up is named with its whole way', () => {
  expect(folderCycles(graph({ api: ['kinds'], kinds: ['store'], store: ['api'] }))).toEqual([
    ['api', 'kinds', 'store', 'api'],
  ]);
});
