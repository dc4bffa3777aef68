import { mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { updatePackageLists } from './installDebianPackages.mjs';
import { findProgram } from './findProgram.mjs';
import { runStep } from './runStep.mjs';
import { SetupError } from './SetupError.mjs';

/**
 * Takes `promtool` out of Debian's package. Installing that would set up a Prometheus server, and
 * conda-forge's has no `promtool`.
 *
 * @param {string} tools
 * @param {NodeJS.ProcessEnv} env
 */
export async function installPromtool(tools, env) {
  if (process.platform !== 'linux' || findProgram(['promtool'], env)) return;
  if (!findProgram(['apt-get'], env)) throw new SetupError('The tests need promtool on the PATH.');
  const cwd = mkdtempSync(join(tools, 'promtool-'));
  try {
    if (process.getuid?.() === 0) await updatePackageLists({ env });
    // From Debian 13 on, it has a package of its own.
    const download = [
      'sh',
      '-c',
      'apt-get download promtool 2>/dev/null || apt-get download prometheus 2>&1',
    ];
    await runStep('Downloading promtool', download, { env, cwd });
    await runStep('Unpacking promtool', ['dpkg-deb', '--extract', ...readdirSync(cwd), '.'], {
      env,
      cwd,
    });
    renameSync(join(cwd, 'usr/bin/promtool'), join(tools, 'bin/promtool'));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
