import { z } from 'zod';
import { asText, qualifiedKey } from '../resources/fields';
import { isWholeAmount, MAX_AMOUNT, parseQuantity } from './quantity';

/** ResourceQuota keys to quantities. */
export type Quota = Record<string, string>;

const COMPUTE = ['cpu', 'memory', 'ephemeral-storage'];
const STANDARD_KEYS = new Set([
  ...COMPUTE.flatMap(name => [name, `requests.${name}`, `limits.${name}`]),
  'requests.storage',
  'configmaps',
  'persistentvolumeclaims',
  'pods',
  'replicationcontrollers',
  'resourcequotas',
  'secrets',
  'services',
  'services.loadbalancers',
  'services.nodeports',
]);

export const countsBytes = (key: string) =>
  /(^|\.)(memory|(ephemeral-)?storage|hugepages-\w+)$/.test(key);

/** What someone who typed `1024 Mi`, `2GB`, `2gi` or `1,5Gi` probably meant. */
function likelySpelling(quantity: string): string | undefined {
  const guess = quantity
    .replace(/\s/g, '')
    .replace(/,(?=\d{3}(\D|$))/g, '')
    .replace(',', '.')
    .replace(/([kmgtp])i?b?$/i, (_, letter: string) => `${letter.toUpperCase()}i`);
  return parseQuantity(guess) === undefined ? undefined : guess;
}

function problemWith(key: string, quantity: string): string | undefined {
  if (!STANDARD_KEYS.has(key) && !key.includes('/') && !/^(requests\.)?hugepages-/.test(key)) {
    return 'is not a ResourceQuota key, such as pods, requests.memory or count/jobs.batch';
  }
  if (quantity.startsWith('-')) return 'must not be negative. Leave the key out for no limit';
  const amount = parseQuantity(quantity);
  if (amount === undefined) {
    const guess = countsBytes(key) && likelySpelling(quantity);
    return `"${quantity}" is not a quantity. ${guess ? `Did you mean ${guess}?` : 'Examples: 10, 500m, 2Gi'}`;
  }
  if (amount > MAX_AMOUNT) return `${quantity} is more than Kubernetes can hold`;
  if (countsBytes(key) && quantity.endsWith('m')) {
    return `${quantity} is thousandths of a byte. Did you mean ${likelySpelling(quantity)}?`;
  }
  if (countsBytes(key) && /^[\d.]+$/.test(quantity) && amount && Number(quantity) < 65_536)
    return `${quantity} is that many bytes. Did you mean ${quantity}${Number(quantity) < 128 ? 'Gi' : 'Mi'}?`;
  if (!countsBytes(key) && !/(^|\.)cpu$/.test(key) && !isWholeAmount(amount)) {
    return 'must be a whole number';
  }
  return undefined;
}

export const quotaSchema = z
  .record(qualifiedKey, asText(z.string().max(64)))
  .superRefine((quota, context) => {
    for (const [key, quantity] of Object.entries(quota)) {
      const message = problemWith(key, quantity);
      if (message) context.addIssue({ code: 'custom', path: [key], message });
    }
  });
