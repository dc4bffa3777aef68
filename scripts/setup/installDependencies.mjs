import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runStep } from './runStep.mjs';

/**
 * Runs `yarn install` unless it has already succeeded with the same manifests.
 *
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env
 */
export async function installDependencies(root, env) {
  const stamp = join(root, 'node_modules', '.atoll-installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint(root)) return;

  rmSync(stamp, { force: true });
  await runStep('Installing npm packages', ['yarn', 'install', '--immutable'], { cwd: root, env });
  writeFileSync(stamp, fingerprint(root));
}

/** @param {string} root */
function fingerprint(root) {
  const manifest = /** @type {{workspaces: string[]}} */ (
    JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  );
  const workspaces = manifest.workspaces.flatMap(pattern =>
    pattern.endsWith('/*')
      ? readdirSync(join(root, dirname(pattern))).map(name => join(dirname(pattern), name))
      : [pattern],
  );
  const manifests = ['.', ...workspaces].map(directory => join(directory, 'package.json'));
  const hash = createHash('sha256');
  for (const file of ['yarn.lock', '.yarnrc.yml', ...manifests]) {
    if (existsSync(join(root, file))) hash.update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}
