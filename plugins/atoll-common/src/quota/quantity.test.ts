import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatQuantity, MAX_AMOUNT, parseQuantity } from './quantity';
import { quotaSchema } from './quotaSchema';

test('what is written reads back exactly', () => {
  fc.assert(
    fc.property(fc.bigInt(0n, 10n ** 19n), fc.boolean(), (amount, binary) => {
      expect(parseQuantity(formatQuantity(amount, { binary }))).toBe(amount);
    }),
    { seed: 1 },
  );
});

test('spellings of one amount are equal', () => {
  fc.assert(
    fc.property(fc.nat(10 ** 6), count => {
      expect(parseQuantity(`${count}Gi`)).toBe(parseQuantity(`${count * 1024}Mi`));
      expect(parseQuantity(`${count}k`)).toBe(parseQuantity(`${count}e3`));
      expect(parseQuantity(`${count}.5`)).toBe(parseQuantity(`${count * 1000 + 500}m`));
    }),
    { seed: 1 },
  );
  expect(parseQuantity('1.5Gi')).toBe(parseQuantity('1536Mi'));
  expect(parseQuantity('0.1') * 3n).toBe(parseQuantity('300m'));
  expect(parseQuantity('8Ei')).toBeGreaterThan(MAX_AMOUNT);
});

test.each([
  ['-1', 'must not be negative'],
  ['1024 Mi', 'Did you mean 1024Mi?'],
  ['2GB', 'Did you mean 2Gi?'],
  ['2gi', 'Did you mean 2Gi?'],
  ['1,5Gi', 'Did you mean 1.5Gi?'],
  ['512m', 'Did you mean 512Mi?'],
  ['', 'is not a quantity'],
])('memory "%s" is refused', (quantity, advice) => {
  const [issue] = quotaSchema.safeParse({ 'requests.memory': quantity }).error.issues;
  expect(issue.path).toEqual(['requests.memory']);
  expect(issue.message).toContain(advice);
});

test('a quota takes numbers, and refuses half a pod and unknown keys', () => {
  expect(quotaSchema.parse({ pods: 50, cpu: 0.5 })).toEqual({ pods: '50', cpu: '0.5' });
  expect(() => quotaSchema.parse({ pods: 1.5 })).toThrow('whole number');
  expect(() => quotaSchema.parse({ pod: 1 })).toThrow('not a ResourceQuota key');
});
