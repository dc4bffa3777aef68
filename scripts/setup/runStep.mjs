import { runProgram } from './runProgram.mjs';
import { SetupError } from './SetupError.mjs';

/**
 * Runs one step of the set-up. Its output goes to standard error, which keeps the standard output
 * of the task itself clean.
 *
 * @param {string} title
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function runStep(title, command, options = {}) {
  console.error(`==> ${title}`);
  const started = Date.now();
  const code = await runProgram(command, { stdio: ['ignore', 2, 2], ...options });
  if (code !== 0) {
    throw new SetupError(`${title}: \`${command.join(' ')}\` ended with code ${code}.`, code);
  }
  console.error(`    done in ${Math.round((Date.now() - started) / 1000)} s`);
}
