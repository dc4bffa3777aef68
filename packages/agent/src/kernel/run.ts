import { execFile } from 'node:child_process';

// On a node that is short of CPU, even the start of a program takes seconds.
const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export type Command = (string | number)[];

/** Runs a program with no shell. An error never quotes its input or output, which may hold a key. */
export function run(program: string, args: Command, input?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
    const child = execFile(program, args.map(String), options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause = stderr.trim() || String(error.signal ?? error.code);
      reject(new Error(`${program} ${args.join(' ').slice(0, 120)} failed: ${cause}`));
    });
    // A program that exits before it reads is reported above.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Runs commands of iproute2 in order and in one process, which is most of a failover's cost. */
export async function runBatch(program: 'ip' | 'bridge', commands: Command[]): Promise<string> {
  if (!commands.length) return '';
  const script = commands.map(words => `${words.join(' ')}\n`).join('');
  return run(program, ['-json', '-details', '-batch', '-'], script);
}
