import { formatTable } from './formatTable';

export function printWarnings(warnings: string[] = []): void {
  for (const warning of warnings) console.error(formatTable([[`warning: ${warning}`]]));
}
