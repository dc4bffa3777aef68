import { expect, test } from 'vitest';
import { allFields, fieldFor, finish, TypedYaml } from './Field';

const FIELDS = [
  { path: 'metadata.name' },
  { path: 'spec.values', type: 'yaml' },
  {
    path: 'spec.pools',
    items: { fields: at => [{ path: `${at}.name` }, { path: `${at}.quota["requests.cpu"]` }] },
  },
];
const document = { metadata: { name: ' a ' }, spec: { pools: [{}, {}] } };
const fields = allFields(document, FIELDS);

test.each([
  ['spec.pools[1].quota["requests.cpu"]', 'spec.pools[1].quota["requests.cpu"]'],
  ['spec.pools[1]', 'spec.pools'],
  ['spec.values.image', 'spec.values'],
  ['spec.valuesFrom', undefined],
  ['metadata', 'metadata.name'],
  ['spec', undefined],
])('a refusal of %s shows at %s', (field, path) =>
  expect(fieldFor({ field }, fields)?.path).toBe(path),
);

test('typed YAML is parsed, or refused at its field', () => {
  const typed = text => finish({ ...document, spec: { values: new TypedYaml(text) } }, FIELDS);
  expect(typed('# note\r\na: 1\r\n')).toEqual({
    metadata: { name: 'a' },
    spec: { values: { a: 1 } },
  });
  expect(() => typed('a: [')).toThrow(/^spec.values: .* line 1/);
});
