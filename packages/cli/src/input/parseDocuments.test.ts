import { expect, test } from 'vitest';
import { parseDocuments } from './parseDocuments';

const CLEAN = 'kind: Project\nmetadata:\n  name: shop\n';
const project = { kind: 'Project', metadata: { name: 'shop' } };

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${CLEAN}`],
  ['comments and empty documents', `# one\n---\n---\n${CLEAN}---\n# two\n`],
  ['a key with no value', `${CLEAN}  labels:\n`],
  ['JSON', JSON.stringify(project, null, '\t')],
  ['a list', JSON.stringify({ items: [project] })],
])('reads a file with %s like a clean one', (_, text) => {
  expect(parseDocuments(text)).toEqual([project]);
});

test('keeps what was typed where a number would lose it', () => {
  expect(parseDocuments('{ a: 007, b: 1.10, c: 12345678901234567890, d: 50 }')).toEqual([
    { a: '007', b: '1.10', c: '12345678901234567890', d: 50 },
  ]);
});

test("keeps null in a chart's values", () => {
  expect(parseDocuments('spec: { values: { probe: null } }')[0].spec.values).toEqual({
    probe: null,
  });
});

test.each([
  [`${CLEAN}kind: Cluster\n`, /unique at line 4/],
  ['metadata:\n\tname: shop', /Tabs .* line 2/],
  ['# nothing\n', /no resources/],
])('names the cause (%#)', (text, message) => {
  expect(() => parseDocuments(text)).toThrow(message);
});
