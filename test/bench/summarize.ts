/** Nearest-rank percentiles of durations in milliseconds. */
export function summarize(samples: number[]) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => Math.round(sorted[Math.ceil(share * sorted.length) - 1] ?? NaN);
  return { runs: sorted.length, 'p50 ms': at(0.5), 'p95 ms': at(0.95), 'worst ms': at(1) };
}
