/** Where calls go, or nothing if all exporters share them. */
export function describeOrder(prefer: string[] = [], exporters: string[]): string | undefined {
  if (!prefer.length) return undefined;
  const named = prefer.map(each => (exporters.includes(each) ? each : `${each} (exports nothing)`));
  const rest = exporters.filter(each => !prefer.includes(each)).join(' and ');
  return `The first with a ready endpoint: ${[...named, rest].filter(Boolean).join(', then ')}`;
}
