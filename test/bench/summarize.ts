/** The nearest-rank percentile. */
export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? NaN;
}

/** Of durations in milliseconds. */
function summarize(samples: number[]): string {
  const at = (share: number) => `${Math.round(percentile(samples, share))} ms`;
  return `p50 ${at(0.5)}, p95 ${at(0.95)}, worst ${at(1)} (${samples.length} runs)`;
}

/** One line for each figure. */
export const describeFigures = (figures: Record<string, string | number[]>) =>
  Object.entries(figures)
    .map(([what, figure]) => `${what}: ${Array.isArray(figure) ? summarize(figure) : figure}`)
    .join('\n');
