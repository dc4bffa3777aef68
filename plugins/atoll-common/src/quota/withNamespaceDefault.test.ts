import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuantity } from './quantity';
import { quotaSchema } from './quotaSchema';
import { withNamespaceDefault } from './withNamespaceDefault';

test('a default is a quarter, unless one is given', () => {
  const quota = { 'requests.cpu': '2', 'requests.memory': '2Gi', pods: '10', secrets: '2' };
  expect(withNamespaceDefault(quota, { pods: '7' }).namespaceDefault).toEqual({
    'requests.cpu': '500m',
    'requests.memory': '512Mi',
    pods: '7',
    secrets: '1',
  });
});

test('it is valid, fits the budget, and is nothing only where that is', () => {
  const units = fc.constantFrom(
    ['pods', ''],
    ['requests.cpu', 'm'],
    ['memory', 'Ki'],
    ['memory', 'Gi'],
  );
  const check = ([key, unit], count) => {
    const { namespaceDefault } = withNamespaceDefault({ [key]: `${count}${unit}` });
    const amount = parseQuantity(quotaSchema.parse(namespaceDefault)[key]);
    expect([amount <= parseQuantity(`${count}${unit}`), amount > 0n]).toEqual([true, count > 0]);
  };
  fc.assert(fc.property(units, fc.nat(5000), check), { seed: 1 });
});
