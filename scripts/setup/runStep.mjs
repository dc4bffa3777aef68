import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runProgram } from './runProgram.mjs';
import { SetupError } from './SetupError.mjs';

const REMINDER_MS = 20_000;

/**
 * Runs one step of the set-up. Progress goes to standard error, which keeps the standard output of
 * the task itself clean. Steps run side by side, so a step's own output shows only if it fails.
 *
 * @param {string} title
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function runStep(title, command, options = {}) {
  const started = Date.now();
  /** @param {string} state */
  const report = state =>
    console.error(`${title}: ${state} after ${Math.round((Date.now() - started) / 1000)} s`);
  const dir = mkdtempSync(join(tmpdir(), 'atoll-setup-'));
  const path = join(dir, 'output');
  const output = openSync(path, 'w');
  const reminder = setInterval(() => report('still running'), REMINDER_MS);
  console.error(title);
  try {
    const code = await runProgram(command, { stdio: ['ignore', output, output], ...options });
    if (code === 0) return report('done');
    console.error(readFileSync(path, 'utf8'));
    throw new SetupError(`${title}: \`${command.join(' ')}\` ended with code ${code}.`, code);
  } finally {
    clearInterval(reminder);
    closeSync(output);
    rmSync(dir, { recursive: true });
  }
}
