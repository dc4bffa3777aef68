import { expect, test } from 'vitest';
import { valuesFor } from './valuesFor';

const east = {
  metadata: { name: 'east', labels: { id: '007', 'example.com/on': 'true' } },
  spec: {},
  status: {
    allocated: { podCidrs: ['100.64.0.0/16'] },
    network: { podCidrs: ['100.64.1.0/24'], serviceCidrs: ['10.96.0.0/20', '10.97.0.0/20'] },
  },
};

test.each([
  [{ a: { id: '{labels.id}' } }, { a: { kept: 1, id: '007' } }],
  [{ a: ['{name}.{labels.example.com/on}', 5] }, { a: ['east.true', 5] }],
  [{ a: '{podCidr}' }, { a: '100.64.0.0/16' }],
  [{ a: '{{name}} {{ .Release.Name }} {"a":1}' }, { a: '{{name}} {{ .Release.Name }} {"a":1}' }],
])('%j gives %j', (clusterValues, expected) => {
  const values = { a: { kept: 1 }, b: '{name}' };
  expect(valuesFor({ values, clusterValues }, east)).toEqual({ ...expected, b: '{name}' });
});

test('one of several ranges is not guessed', () => {
  expect(() => valuesFor({ values: {}, clusterValues: { a: '{serviceCidr}' } }, east)).toThrow(
    'needs one range for {serviceCidr}, and east has 10.96.0.0/20, 10.97.0.0/20',
  );
});

test.each(['zone', 'constructor'])('a missing label %s is named', key => {
  expect(() => valuesFor({ values: {}, clusterValues: { a: `{labels.${key}}` } }, east)).toThrow(
    `needs the label ${key}, which east does not have`,
  );
});
