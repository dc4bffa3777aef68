import { createHash } from 'node:crypto';
import { glob, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../processes/run';

export const ROOT = join(import.meta.dirname, '../../..');
export const ATOLLCTL = join(ROOT, 'packages/cli/dist/atollctl.cjs');

const APP_SOURCES = [
  'yarn.lock',
  'packages/app/{config.d.ts,src/**,public/**}',
  'plugins/{atoll,atoll-common}/{config.d.ts,src/**}',
];

async function digestOfApp(): Promise<string> {
  const hash = createHash('sha256');
  for (const file of (await Array.fromAsync(glob(APP_SOURCES, { cwd: ROOT }))).sort()) {
    const path = join(ROOT, file);
    if ((await stat(path)).isFile()) hash.update(file).update(await readFile(path));
  }
  return hash.digest('hex');
}

export async function buildCli(signal?: AbortSignal): Promise<void> {
  await run(['yarn', 'workspace', '@atoll/cli', 'build'], { cwd: ROOT, signal });
}

/** Builds `atollctl`, and the portal's pages unless they are up to date. */
export async function buildPortal(log: (message: string) => void, signal?: AbortSignal) {
  await buildCli(signal);
  const stamp = join(ROOT, 'packages/app/dist/.sources');
  const digest = await digestOfApp();
  if ((await readFile(stamp, 'utf8').catch(() => '')) === digest) return;
  log("Building the portal's pages");
  await run(['yarn', 'workspace', '@atoll/app', 'build'], { cwd: ROOT, signal });
  await writeFile(stamp, digest);
}
