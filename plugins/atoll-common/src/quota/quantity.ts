/** Amounts are whole numbers of billionths, the finest that Kubernetes keeps, so sums are exact. */
const UNIT = 10n ** 9n;

const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'].map(
  (suffix, index) => [suffix, 1000n ** BigInt(index)] as const,
);
const BINARY = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'].map(
  (suffix, index) => [suffix, UNIT * 1024n ** BigInt(index + 1)] as const,
);
const MULTIPLIERS = new Map([...DECIMAL, ...BINARY]);

const SYNTAX = /^\+?(?=\.?\d)(\d{0,20})(?:\.(\d{0,20}))?(?:[eE]([-+]?\d{1,2})|([A-Za-z]{0,2}))$/;

/** Reads a non-negative Kubernetes quantity. Like Kubernetes, it rounds up to a billionth. */
export function parseQuantity(quantity: string): bigint | undefined {
  const match = SYNTAX.exec(quantity);
  const multiplier = MULTIPLIERS.get(match?.[4] ?? '');
  if (!match || multiplier === undefined) return undefined;

  const [, whole = '', fraction = '', exponent = '0'] = match;
  const shift = Number(exponent) - fraction.length;
  const scaled = BigInt(whole + fraction) * multiplier * 10n ** BigInt(Math.max(shift, 0));
  const divisor = 10n ** BigInt(Math.max(-shift, 0));
  return (scaled + divisor - 1n) / divisor;
}

/** Writes an amount as an API server would write it back, so comparing the two needs no parsing. */
export function formatQuantity(amount: bigint, { binary = false } = {}): string {
  if (amount === 0n) return '0';
  const [suffix, multiplier] = [...DECIMAL, ...(binary ? BINARY : [])].findLast(
    ([, candidate]) => amount % candidate === 0n,
  ) ?? ['n', 1n];
  return `${amount / multiplier}${suffix}`;
}

export const isWholeAmount = (amount: bigint) => amount % UNIT === 0n;

/** Kubernetes stores a quantity in 64 bits. */
export const MAX_AMOUNT = (2n ** 63n - 1n) * UNIT;
