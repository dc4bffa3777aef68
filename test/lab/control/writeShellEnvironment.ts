import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export interface ShellEnvironment {
  socketPath: string;
  atollctlPath: string;
  /** Those without a value are left as the user's shell has them. */
  variables: Record<string, string | undefined>;
}

/** Writes `env`, for a shell to source, and the commands in `bin` that it puts on the PATH. */
export async function writeShellEnvironment(
  dir: string,
  { socketPath, atollctlPath, variables }: ShellEnvironment,
): Promise<void> {
  const bin = join(dir, 'bin');
  const tools = dirname(process.execPath);
  // Wrappers, so that the user's own `node` and the like are not shadowed.
  const commands = {
    atollctl: [process.execPath, atollctlPath],
    'atoll-lab': [process.execPath, join(import.meta.dirname, 'atollLab.ts'), socketPath],
    kubectl: [join(tools, 'kubectl')],
    helm: [join(tools, 'helm')],
  };
  await mkdir(bin, { recursive: true });
  for (const [name, command] of Object.entries(commands)) {
    const script = `#!/bin/sh\nexec ${command.map(quote).join(' ')} "$@"\n`;
    await writeFile(join(bin, name), script, { mode: 0o755 });
  }

  const exports = Object.entries(variables).flatMap(([name, value]) =>
    value === undefined ? [] : [`export ${name}=${quote(value)}\n`],
  );
  const path = `export PATH=${quote(bin)}:"$PATH"\n`;
  await writeFile(join(dir, 'env'), [...exports, path], { mode: 0o600 });
}

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
