import { expect, test } from 'vitest';
import { brokenLinks } from './brokenLinks';

test.for([
  ['[a](b.md#what-ready-means) [b](https://example.com) `[c](gone.md)`', undefined],
  ['| x |\n| - |\n| [a](gone.md) |', 'gone.md does not exist'],
  ['![a](gone.png)', 'gone.png does not exist'],
  ['[a](b.md#other)', 'b.md#other names no heading'],
  ['[a](#own)', '#own names no heading'],
  ['[a](../README.md)', '../README.md is outside docs/'],
])('%j has the problem: %s', ([text, problem]) => {
  const pages = new Map([
    ['docs/a.md', text],
    ['docs/b.md', '## What `Ready` means'],
  ]);
  expect(brokenLinks(pages, path => pages.has(path))).toEqual(
    problem ? [`docs/a.md: ${problem}`] : [],
  );
});
