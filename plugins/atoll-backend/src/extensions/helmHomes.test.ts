import { spawnSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, rm, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sweepHomes } from './helmHomes';

test('the homes of hubs that have ended go, and those in use stay', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'atoll-homes-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const kept = [`atoll-helm-${process.pid}-new`, `atoll-helm-${process.ppid}-other`, 'unrelated'];
  const beforeRestart = `atoll-helm-${process.pid}-old`;
  const ended = `atoll-helm-${spawnSync('true').pid}-ended`;
  for (const name of [...kept, beforeRestart, ended]) await mkdir(join(dir, name));
  await utimes(join(dir, beforeRestart), 0, 0);

  await sweepHomes(dir);
  expect((await readdir(dir)).sort()).toEqual(kept.sort());
});
