import { createHash } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { findProgram } from './findProgram.mjs';
import { runStep } from './runStep.mjs';
import { SetupError } from './SetupError.mjs';

const KUBERNETES_VERSION = '1.34.3';
/** The lab's workload clusters can start from this one, and be upgraded. */
const PREVIOUS_KUBERNETES_VERSION = '1.33.4';
/** The tests also import a cluster of the oldest version that Atoll accepts by default. */
const OLDEST_KUBERNETES_VERSION = '1.30.3';
const canHaveLab = process.platform === 'linux' && process.arch === 'x64';
const PORTAL_TOOLS = [
  'nodejs=24',
  'kubernetes-helm=4.2.0',
  `kubernetes-client=${KUBERNETES_VERSION}`,
];
const LAB_TOOLS = [
  `kubernetes-server=${KUBERNETES_VERSION}`,
  `kubernetes-node=${KUBERNETES_VERSION}`,
  'etcd',
  'coredns',
  'openssl',
  'postgresql',
];
const NO_INSTALLER = `Atoll gets Node 24 and its Kubernetes tools from conda-forge. That needs micromamba, mamba or conda, and none is on PATH.
Install one, then run this again:
  macOS   brew install micromamba
  Linux   https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html`;

/** @param {boolean} needsLab */
const packagesFor = needsLab =>
  canHaveLab && needsLab ? [...PORTAL_TOOLS, ...LAB_TOOLS] : PORTAL_TOOLS;

/**
 * Where the conda environment is, or will be.
 *
 * @param {string} cache
 * @param {boolean} needsLab
 */
export function toolsPrefix(cache, needsLab) {
  const hash = createHash('sha256').update(packagesFor(needsLab).join(' ')).digest('hex');
  return join(cache, `tools-${hash.slice(0, 8)}`);
}

/**
 * Makes the conda environment unless it is there.
 *
 * @param {string} cache
 * @param {boolean} needsLab
 */
export async function installTools(cache, needsLab) {
  const prefix = toolsPrefix(cache, needsLab);
  const bin = join(prefix, 'bin');
  await installEnvironment(prefix, packagesFor(needsLab), () =>
    runStep('Enabling Yarn', ['corepack', 'enable', '--install-directory', bin, 'yarn'], {
      env: { ...process.env, PATH: [bin, process.env.PATH].join(delimiter) },
    }),
  );
}

/**
 * Installs the older versions of Kubernetes that the task's lab can start.
 *
 * @param {string} cache
 * @param {string} task
 */
export async function installOlderKubernetes(cache, task) {
  if (!canHaveLab) return;
  await installEnvironment(join(cache, `kubernetes-${PREVIOUS_KUBERNETES_VERSION}`), [
    `kubernetes-server=${PREVIOUS_KUBERNETES_VERSION}`,
    `kubernetes-node=${PREVIOUS_KUBERNETES_VERSION}`,
  ]);
  if (task === 'test') {
    await installEnvironment(join(cache, `kubernetes-${OLDEST_KUBERNETES_VERSION}`), [
      `kubernetes-server=${OLDEST_KUBERNETES_VERSION}`,
    ]);
  }
}

/**
 * @param {string} prefix
 * @param {string[]} packages
 * @param {() => Promise<unknown>} [finish]
 */
async function installEnvironment(prefix, packages, finish) {
  // An environment cannot be moved into place when done, so a file marks it as whole.
  const marker = join(prefix, '.atoll-complete');
  if (existsSync(marker)) return;

  // Shell integration hides these programs behind functions, and names them in variables.
  const announced = [process.env.MAMBA_EXE, process.env.CONDA_EXE].filter(
    path => path !== undefined,
  );
  const installer = findProgram(['micromamba', 'mamba', 'conda', ...announced.filter(Boolean)]);
  if (!installer) throw new SetupError(NO_INSTALLER);

  rmSync(prefix, { recursive: true, force: true });
  const onlyCondaForge = ['--override-channels', '--channel', 'conda-forge'];
  await runStep(`Installing ${basename(prefix)} from conda-forge`, [
    installer,
    ...['create', '--yes', '--prefix', prefix, ...onlyCondaForge, ...packages],
  ]);
  await finish?.();
  writeFileSync(marker, '');
}
