import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installDebianPackages, updatePackageLists } from './installDebianPackages.mjs';
import { runStep } from './runStep.mjs';

const KERNEL = 'linux-image-amd64';
const STRONGSWAN = [
  ...['libstrongswan', 'libstrongswan-standard-plugins'],
  ...['strongswan-charon', 'strongswan-libcharon', 'strongswan-swanctl'],
];

/**
 * Installs what the test stage `kernel` boots its guest with. The kernel and strongSwan are only
 * unpacked, since installing them would change what this machine boots and starts.
 *
 * @param {string} cache
 * @param {NodeJS.ProcessEnv} env
 */
export async function installGuest(cache, env) {
  if (process.platform !== 'linux' || process.arch !== 'x64' || process.getuid?.() !== 0) return;
  await installDebianPackages('guest', env);
  const target = join(cache, 'guest-kernel');
  if (existsSync(join(target, 'usr/sbin/swanctl'))) return;

  await updatePackageLists({ env });
  const { stdout } = spawnSync('apt-cache', ['depends', KERNEL], { env, encoding: 'utf8' });
  const [name, version] = /linux-image-(\d\S+)/.exec(stdout ?? '') ?? [];
  // The stage then fails by itself, and the others still run.
  if (!name || !version) return console.error(`This system has no package ${KERNEL}`);

  const cwd = mkdtempSync(`${target}-`);
  const root = join(cwd, 'root');
  const options = { env, cwd };
  try {
    await runStep(
      `Downloading ${name}`,
      ['apt-get', '--quiet', 'download', name, ...STRONGSWAN],
      options,
    );
    for (const file of readdirSync(cwd))
      await runStep(`Unpacking ${file}`, ['dpkg-deb', '--extract', file, root], options);
    // From Debian 13 on, the modules are under /usr.
    if (!existsSync(join(root, 'lib'))) symlinkSync('usr/lib', join(root, 'lib'));
    await runStep('Indexing its modules', ['depmod', '--basedir', root, version], options);
    rmSync(target, { recursive: true, force: true });
    renameSync(root, target);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
