import { Option } from 'commander';
import { stringify } from 'yaml';

export type OutputFormat = 'json' | 'yaml';

export const outputOption = () =>
  new Option('-o, --output <format>', 'print all fields').choices(['json', 'yaml']);

export function formatAs(format: OutputFormat, value: unknown): string {
  return format === 'json' ? JSON.stringify(value, null, 2) : stringify(value).trimEnd();
}
