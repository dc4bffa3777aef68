import { execFile } from 'node:child_process';

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Runs a program with no shell. An error never quotes its input or output, which may hold a key. */
export function run(program: string, args: (string | number)[], input?: string): Promise<string> {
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

/** Runs a `show` command of iproute2. */
export async function show<T>(program: 'ip' | 'bridge', args: (string | number)[]): Promise<T[]> {
  return JSON.parse((await run(program, ['-json', ...args])) || '[]') as T[];
}
