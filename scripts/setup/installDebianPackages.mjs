import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { findProgram } from './findProgram.mjs';
import { missingPackages } from './missingPackages.mjs';
import { runStep } from './runStep.mjs';
import { SetupError } from './SetupError.mjs';

const POLICY_PATH = '/usr/sbin/policy-rc.d';
const START_NO_DAEMONS = '#!/bin/sh\n# Written by the Atoll set-up while it installs.\nexit 101\n';
const APT = ['apt-get', '--quiet', '--option', 'DPkg::Lock::Timeout=300'];

/**
 * As root on Linux, installs what the task lacks.
 *
 * @param {string} task
 * @param {NodeJS.ProcessEnv} environment
 */
export async function installDebianPackages(task, environment) {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return;
  // Only a run that was killed leaves the policy behind, and its packages may be half installed.
  const interrupted = hasOwnPolicy();
  const packages = missingPackages(task, environment);
  if (packages.length === 0 && !interrupted) return;
  if (!findProgram(['apt-get'], environment)) {
    throw new SetupError(
      `Install this system's equivalents of these Debian packages: ${packages.join(' ')}
Or set ATOLL_LAB_MODE=api-only for a lab without nodes.`,
    );
  }

  const options = { env: { ...environment, DEBIAN_FRONTEND: 'noninteractive' } };
  if (!existsSync(POLICY_PATH)) writeFileSync(POLICY_PATH, START_NO_DAEMONS, { mode: 0o755 });
  try {
    await runStep('Finishing earlier installs', ['dpkg', '--configure', '--pending'], options);
    await updatePackageLists(options);
    console.error(`Atoll needs these Debian packages: ${packages.join(', ')}`);
    await runStep(
      "Installing Debian's packages",
      [...APT, 'install', '--yes', '--no-install-recommends', '--no-remove', ...packages],
      options,
    );
  } finally {
    if (hasOwnPolicy()) rmSync(POLICY_PATH);
  }
}

/** @param {import('node:child_process').SpawnOptions} options */
export async function updatePackageLists(options) {
  await runStep("Updating Debian's package lists", [...APT, 'update'], options).catch(tolerate);
}

function hasOwnPolicy() {
  return existsSync(POLICY_PATH) && readFileSync(POLICY_PATH, 'utf8') === START_NO_DAEMONS;
}

/**
 * One unreachable third-party source fails the whole update, though Debian's own lists are fine.
 *
 * @param {unknown} error
 */
function tolerate(error) {
  if (!(error instanceof SetupError) || error.exitCode !== 100) throw error;
  console.error('    Some lists could not be updated; going on with the rest');
}
