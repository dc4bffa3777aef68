import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@atoll/kube';
import { CABLES } from '../../kernel/layout';
import { run } from '../../kernel/run';
import { log } from '../../runtime/log';
import { untilTerminated } from '../../runtime/untilTerminated';

const { device } = CABLES.wireguard;
const CHECK_MS = 1_000;
const RESTART_MS = 200;
/** What `ip` says of a kernel without WireGuard: with the kernel's own explanation, and without. */
const NO_KERNEL_SUPPORT = /Unknown device type|Operation not supported/;

/**
 * Keeps the WireGuard device in being. A userspace device dies with its process, so this runs in
 * a pod of its own, and the gateway agent can be restarted or replaced without it.
 */
export async function provideTunnelDevice(): Promise<void> {
  const terminated = untilTerminated().then(() => 'terminated' as const);
  let reported: string | undefined;
  let problem: string | undefined;
  do {
    problem = await ensureKernelDevice().then(() => undefined, messageOf);
    if (problem && NO_KERNEL_SUPPORT.test(problem)) {
      log.info(`Using wireguard-go, since ${problem}`);
      return superviseWireGuardGo(terminated);
    }
    // Any other failure may pass. A busy node times out, and in an upgrade the wireguard-go of the
    // pod before this one still has the name.
    const state = problem ? `Waiting for ${device}: ${problem}` : "Using the kernel's WireGuard";
    if (state !== reported) log[problem ? 'warn' : 'info'](state);
    reported = state;
  } while (!(await Promise.race([terminated, delay(problem ? RESTART_MS : CHECK_MS)])));
}

async function ensureKernelDevice(): Promise<void> {
  const existing = await run('ip', ['-brief', 'link', 'show', 'type', 'wireguard']);
  if (!existing.includes(device)) await run('ip', ['link', 'add', device, 'type', 'wireguard']);
}

/** It ends when someone deletes its device, and the kubelet would wait ever longer to restart it. */
async function superviseWireGuardGo(terminated: Promise<'terminated'>): Promise<void> {
  // Unlike --foreground, this also drops a banner which claims that every Linux has WireGuard.
  const env = { ...process.env, WG_PROCESS_FOREGROUND: '1' };
  let child: ChildProcess;
  do {
    child = spawn('wireguard-go', [device], { env, stdio: 'inherit' });
    const exited = once(child, 'exit');
    if ((await Promise.race([terminated, exited])) === 'terminated') {
      child.kill();
      await exited;
      return;
    }
    log.warn('wireguard-go has ended, and is started again');
  } while (!(await Promise.race([terminated, delay(RESTART_MS)])));
}
