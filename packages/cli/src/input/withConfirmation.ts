import { createInterface } from 'node:readline/promises';
import { AtollApiError } from '@atoll/backstage-plugin-atoll-common';
import { Option } from 'commander';

export const yesOption = () => new Option('--yes', 'do not ask before anything is destroyed');

export async function askForName(warning: string): Promise<string> {
  if (!process.stdin.isTTY) throw new Error(`${warning}. Add --yes to go on`);
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return (await terminal.question(`${warning}.\nType its name to go on: `)).trim();
}

/** Sends a write, and again with the names that the hub asks for, once the person has given them. */
export async function withConfirmation<T>(
  { yes }: { yes?: boolean },
  send: (confirm?: string) => Promise<T>,
): Promise<T> {
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof AtollApiError) || !error.unconfirmed.length) throw error;
    const warnings = error.unconfirmed.map(each => each.warning);
    if (!yes && !process.stdin.isTTY) await askForName(warnings.join('.\n'));
    const names = [];
    for (const { name, warning } of error.unconfirmed)
      names.push(yes ? name : await askForName(warning));
    return send(names.join());
  }
}
