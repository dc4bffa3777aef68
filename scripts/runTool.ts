import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs one of the project's tools on this terminal, and throws if it fails. */
export async function runTool(tool: string, ...args: string[]): Promise<void> {
  const [code] = (await once(spawn(tool, args, { stdio: 'inherit' }), 'exit')) as [number | null];
  if (code !== 0) throw new Error(`${tool} ${args.join(' ')} failed`);
}
