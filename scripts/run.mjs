// Runs on Node 20 before anything is installed, so it imports only Node's own modules.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installDebianPackages } from './setup/installDebianPackages.mjs';
import { installDependencies } from './setup/installDependencies.mjs';
import { installGuest } from './setup/installGuest.mjs';
import { installPromtool } from './setup/installPromtool.mjs';
import { installOlderKubernetes, installTools, toolsPrefix } from './setup/installTools.mjs';
import { runProgram } from './setup/runProgram.mjs';
import { SetupError } from './setup/SetupError.mjs';
import { sideBySide } from './setup/sideBySide.mjs';
import { cacheDirectory, toolEnvironment } from './setup/toolEnvironment.mjs';
import { withLock } from './setup/withLock.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const ENTRY_POINTS = new Map([
  ['start', 'test/lab/start.ts'],
  ['test', 'scripts/test.ts'],
  ['bench', 'test/bench/run.ts'],
  ['pack', 'scripts/pack.ts'],
  ['dynamic', 'scripts/exportDynamic.ts'],
  ['generate', 'scripts/generate.ts'],
  ['portal', 'scripts/stagePortal.ts'],
]);
const USAGE =
  'Usage: node scripts/run.mjs start|test|bench|pack|portal|dynamic|generate [ARGUMENTS] | exec COMMAND';

/** @param {string[]} args */
const asksForKernelStage = args => args.includes('kernel') || args.join() === '--all';

/** @param {string[]} argv */
async function main([task = '', ...args]) {
  const entryPoint = ENTRY_POINTS.get(task);
  const command = entryPoint ? ['node', '--import', 'tsx', join(ROOT, entryPoint), ...args] : args;
  if ((!entryPoint && task !== 'exec') || command.length === 0) throw new SetupError(USAGE);
  if (parseInt(process.versions.node, 10) < 20) {
    throw new SetupError(`Atoll needs Node 20 or later, and this is ${process.version}.`);
  }
  if (process.platform === 'win32') {
    throw new SetupError('On Windows, run this inside WSL 2. Install it with: wsl --install');
  }

  const cache = cacheDirectory();
  const env = await withLock(join(cache, 'setup.lock'), async () => {
    const needsLab = task !== 'start' || !args.some(each => each.startsWith('--kubeconfig'));
    const tools = toolsPrefix(cache, needsLab);
    const environment = toolEnvironment({ root: ROOT, cache, tools });
    if (!needsLab) environment.ATOLL_LAB_MODE = 'none';
    const debian = installDebianPackages(task, environment);
    const conda = installTools(cache, needsLab);
    await sideBySide([
      // Native addons need Debian's compiler.
      sideBySide([conda, debian]).then(() => installDependencies(ROOT, environment)),
      ...(needsLab ? [conda.then(() => installOlderKubernetes(cache, task))] : []),
    ]);
    if (task === 'test') await installPromtool(tools, environment);
    if (task === 'test' && asksForKernelStage(args)) await installGuest(cache, environment);
    return environment;
  });
  return runProgram(command, { env, cwd: entryPoint ? ROOT : process.cwd() });
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = error.exitCode;
}
