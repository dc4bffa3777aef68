import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { ArchiveFile } from './ArchiveFile';

let dir, path;
beforeEach(() => {
  dir = fs.mkdtempSync(join(tmpdir(), 'atoll-archive-'));
  path = join(dir, 'a.tar.gz');
  return () => fs.rmSync(dir, { recursive: true });
});

test('it replaces an older file only once it is whole, and only its owner can read it', async () => {
  fs.writeFileSync(path, 'older', { mode: 0o644 });
  const long = 'n'.repeat(190);
  const archive = new ArchiveFile(path, 'top');
  await Promise.all([archive.add([long, 'a'], 'é'.repeat(200_000)), archive.add(['empty'], '')]);
  expect(fs.readFileSync(path, 'utf8')).toBe('older');
  await archive.finish();

  const tar = (...args) => execFileSync('tar', args, { encoding: 'utf8' });
  expect(tar('-tzf', path)).toBe(`top/${long}/a\ntop/empty\n`);
  expect(tar('-xzOf', path)).toBe('é'.repeat(200_000));
  expect(fs.statSync(path).mode & 0o777).toBe(0o600);
  expect(fs.readdirSync(dir)).toEqual(['a.tar.gz']);
});

test('one that is given up leaves nothing, and holds up no writer', async () => {
  const archive = new ArchiveFile(path, 'top');
  const adding = [archive.add(['a'], 'a'.repeat(1e6)), archive.add(['b'], 'b')];
  archive[Symbol.dispose]();
  await Promise.all([...adding, archive.add(['c'], 'c')]);
  await expect(archive.finish()).rejects.toThrow('Cannot write');
  expect(fs.readdirSync(dir)).toEqual([]);
});

test.each([
  ['nowhere/a.tar.gz', 'no such file or directory'],
  ['file/a.tar.gz', 'not a directory'],
  ['folder', 'it exists, and is not a regular file'],
  ['link', 'it exists, and is not a regular file'],
  ['new/', 'it must be the name of a file'],
  ['n'.repeat(256), 'name too long'],
])('the path %s is refused at once', (name, reason) => {
  fs.mkdirSync(join(dir, 'folder'));
  fs.writeFileSync(join(dir, 'file'), '');
  fs.symlinkSync('file', join(dir, 'link'));
  const bad = join(dir, name);
  expect(() => new ArchiveFile(bad, 'top')).toThrow(`Cannot write "${bad}": ${reason}`);
});
