import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';

const SCRIPT = join(import.meta.dirname, '../../../daemons/tunnel-device.sh');

const refusal = text => `echo '${text}' >&2; exit 2`;
const TIMEOUT = 'kill -TERM $$';
const NAME_TAKEN = refusal('RTNETLINK answers: File exists');
const UNKNOWN_TYPE = refusal('Error: Unknown device type.');

/** Gives who makes the device when `ip link add` fails in these ways, in turn, and then works. */
async function makerAfter(failures) {
  const dir = await mkdtemp(join(tmpdir(), 'atoll-device-'));
  const program = (name, script) =>
    writeFile(join(dir, name), `#!/bin/sh\ncd '${dir}'\n${script}\n`, { mode: 0o755 });
  await program('wireguard-go', 'printf wireguard-go >maker; exec sleep 60');
  await program(
    'ip',
    `[ "$2" = add ] || exit 0
    echo >>attempts
    case $(($(wc -l <attempts))) in
      ${failures.map((script, index) => `${index + 1}) ${script};;`).join('\n')}
    esac
    printf kernel >maker`,
  );
  await writeFile(join(dir, 'needs-wireguard'), '');
  const env = { PATH: `${dir}${delimiter}${process.env.PATH}` };
  const script = spawn('bash', [SCRIPT, dir], { env, stdio: 'ignore' });
  onTestFinished(async () => {
    script.kill();
    await once(script, 'exit');
    await rm(dir, { recursive: true });
  });
  return vi.waitUntil(() => readFile(join(dir, 'maker'), 'utf8').catch(() => ''), 20_000);
}

test.each([
  ['a kernel without WireGuard', [UNKNOWN_TYPE]],
  ['an older one', [refusal('RTNETLINK answers: Operation not supported')]],
  ['such a kernel, once the pod before has given up the name', [NAME_TAKEN, UNKNOWN_TYPE]],
])('runs wireguard-go on %s', async (_name, failures) => {
  expect(await makerAfter(failures)).toBe('wireguard-go');
});

test.each([
  ['a timeout', [TIMEOUT]],
  ['a lack of memory', [refusal('RTNETLINK answers: Cannot allocate memory')]],
  ["an earlier pod's wireguard-go", [NAME_TAKEN, NAME_TAKEN]],
])("keeps to the kernel's WireGuard after %s", async (_name, failures) => {
  expect(await makerAfter(failures)).toBe('kernel');
});
