import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../lab';

const COMMON = '@atoll/backstage-plugin-atoll-common';
const NAMES = ['@atoll/cli', '@atoll/backstage-plugin-atoll-node', COMMON, '@atoll/kube'];

test(
  'packages that depend on each other install from the last commit',
  { timeout: 900_000 },
  async () => {
    const cwd = await mkdtemp(join(tmpdir(), 'atoll-git-'));
    onTestFinished(() => rm(cwd, { recursive: true, force: true }));
    const { packageManager } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
    // A portal would have these.
    const peers = {};
    for (const folder of ['atoll-common', 'atoll-node']) {
      const own = JSON.parse(await readFile(join(ROOT, 'plugins', folder, 'package.json'), 'utf8'));
      for (const name of Object.keys(own.peerDependencies)) peers[name] = own.devDependencies[name];
    }
    const each = rangeOf => Object.fromEntries(NAMES.map(name => [name, rangeOf(name)]));
    const manifest = {
      packageManager,
      dependencies: { ...peers, ...each(() => '^0.2.0') },
      resolutions: each(name => `git+file://127.0.0.1${ROOT}#workspace=${name}`),
    };
    await writeFile(join(cwd, 'package.json'), JSON.stringify(manifest));
    for (const file of ['yarn.lock', '.yarnrc.yml']) await cp(join(ROOT, file), join(cwd, file));
    const approved = JSON.stringify([`file://127.0.0.1${ROOT}`]);
    await execa('yarn', ['config', 'set', 'approvedGitRepositories', '--json', approved], { cwd });
    await execa('yarn', ['install', '--no-immutable'], { cwd });

    expect((await execa('yarn', ['atollctl', 'schema'], { cwd })).stdout).toContain(
      'ProjectNamespace',
    );
    const script = "require('@atoll/backstage-plugin-atoll-node').atollKindsExtensionPoint.id";
    expect((await execa('node', ['--print', script], { cwd })).stdout).toBe('atoll.kinds');
  },
);
