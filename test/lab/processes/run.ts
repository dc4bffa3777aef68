import { execa } from 'execa';

export interface RunOptions {
  input?: string;
  env?: Record<string, string>;
  cwd?: string;
  signal?: AbortSignal;
}

/** Gives a program's standard output. If the program fails, the error holds what it printed. */
export async function run(
  [program = '', ...args]: string[],
  { input = '', env, cwd, signal }: RunOptions = {},
): Promise<string> {
  const { stdout } = await execa(program, args, {
    input,
    env,
    cwd,
    cancelSignal: signal,
    // `unshare --fork` ignores SIGTERM.
    killSignal: 'SIGKILL',
  });
  return stdout;
}
