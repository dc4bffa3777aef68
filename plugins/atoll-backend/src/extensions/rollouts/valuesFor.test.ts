import { expect, test } from 'vitest';
import { valuesFor } from './valuesFor';

const east = { name: 'east', labels: { id: '007', 'example.com/on': 'true' } };

test.each([
  [{ a: { id: '{labels.id}' } }, { a: { kept: 1, id: '007' } }],
  [{ a: ['{name}.{labels.example.com/on}', 5] }, { a: ['east.true', 5] }],
  [{ a: '{{name}} {{ .Release.Name }} {"a":1}' }, { a: '{{name}} {{ .Release.Name }} {"a":1}' }],
])('%j gives %j', (clusterValues, expected) => {
  const values = { a: { kept: 1 }, b: '{name}' };
  expect(valuesFor({ values, clusterValues }, east)).toEqual({ ...expected, b: '{name}' });
});

test.each(['zone', 'constructor'])('a missing label %s is named', key => {
  expect(() => valuesFor({ values: {}, clusterValues: { a: `{labels.${key}}` } }, east)).toThrow(
    `needs the label ${key}, which east does not have`,
  );
});
