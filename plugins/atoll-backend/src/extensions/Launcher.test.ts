import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Launcher } from './Launcher';

const launcher = new Launcher();
const sh = (script, more) =>
  launcher.run('sh', ['-c', script], {
    ...{ input: '', env: { PATH: process.env.PATH }, timeout: 20_000 },
    ...{ signal: new AbortController().signal, ...more },
  });

test('a program gets its input, and is no child of this process', async () => {
  const [text, parent] = (await sh('cat; echo " $PPID"', { input: '"$(id)' })).split(' ');
  expect([text, Number(parent) === process.pid]).toEqual(['"$(id)', false]);
});

test('a failure, a timeout and a missing program each say so', async () => {
  await expect(sh('echo no >&2; exit 1')).rejects.toMatchObject({ stderr: 'no\n', killed: false });
  await expect(sh('exec sleep 60', { timeout: 50 })).rejects.toMatchObject({ killed: true });
  await expect(sh('', { env: { PATH: '/nowhere' } })).rejects.toThrow('ENOENT');
});

test('an abort ends the program', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'atoll-launcher-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [file, over] = [join(folder, 'pid'), new AbortController()];
  const running = sh(`echo $$ >${file}.new; mv ${file}.new ${file}; exec sleep 60`, {
    signal: over.signal,
  });
  await expect.poll(() => existsSync(file), { timeout: 20_000 }).toBe(true);
  over.abort();
  await expect(running).rejects.toThrow('aborted');
  const isAlive = () =>
    Promise.try(() => process.kill(Number(readFileSync(file, 'utf8')), 0)).catch(() => false);
  await expect.poll(isAlive, { timeout: 20_000 }).toBe(false);
});

test('when its helper dies, the runs fail, and the next gets a new one', async () => {
  await expect(sh('kill -9 $PPID')).rejects.toThrow('has ended');
  expect(await sh('echo again')).toBe('again\n');
});

test("the helper starts with Node's environment but for its options, and a program gets none of it", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('OPENSSL_CONF', '/dev/null').stubEnv('NODE_OPTIONS', '--require=/nowhere');
  const script = 'grep -z ^OPENSSL_CONF= /proc/$PPID/environ; echo "[$OPENSSL_CONF]"';
  const output = await new Launcher().run('sh', ['-c', script], {
    ...{ input: '', env: { PATH: process.env.PATH }, timeout: 20_000 },
    signal: new AbortController().signal,
  });
  expect(output).toBe('OPENSSL_CONF=/dev/null\0[]\n');
});
