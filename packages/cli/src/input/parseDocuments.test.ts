import { expect, test } from 'vitest';
import { parseDocuments } from './parseDocuments';

const valuesIn = text => parseDocuments(text).map(document => document.value);
const CLEAN = 'kind: Project\nmetadata:\n  name: shop\n';
const project = { kind: 'Project', metadata: { name: 'shop' } };

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${CLEAN}`],
  ['a BOM after a separator', `# one\n---\n\uFEFF${CLEAN}`],
  ['comments and empty documents', `# one\n---\n---\n${CLEAN}---\n# two\n`],
  ['a key with no value', `${CLEAN}  labels:\n`],
  ['JSON', JSON.stringify(project, null, '\t')],
  ['a list', JSON.stringify({ items: [project] })],
])('reads a file with %s like a clean one', (_, text) => {
  expect(valuesIn(text)).toEqual([project]);
});

test('keeps what was typed where a number would lose it', () => {
  expect(valuesIn('{ a: 007, b: 1.10, c: 12345678901234567890, d: 50 }')).toEqual([
    { a: '007', b: '1.10', c: '12345678901234567890', d: 50 },
  ]);
});

test("keeps null in a chart's values", () => {
  expect(valuesIn('spec: { values: { probe: null } }')[0].spec.values).toEqual({
    probe: null,
  });
});

test.each([
  [`${CLEAN}kind: Cluster\n`, /unique at line 4/],
  ['metadata:\n\tname: shop', /Tabs .* line 2/],
  ['['.repeat(500_000), /deeper than the limit/],
  ['- '.repeat(500_000), /deeper than the limit/],
  ['a: &a { b: *a }', /inside its own anchor/],
  [`a: &a [x]\nb: [${Array(101).fill('*a')}]`, /used 100 times/],
])('names the cause (%#)', (text, message) => {
  expect(() => parseDocuments(text)).toThrow(message);
});

test.each([
  [['spec', 'clusters', '1', 'name'], 9],
  [['spec', 'clusters', '1', 'quota', 'pods'], 9],
  [['spec', 'owner'], 6],
  [['status'], 5],
])('finds the line of %j, with CRLF too', (path, line) => {
  const text = `${CLEAN}---\nkind: Project\nspec:\n  clusters:\n    - name: a\n    - name: b\n`;
  expect(parseDocuments(text.replaceAll('\n', '\r\n'))[1].lineOf(path)).toBe(line);
});
