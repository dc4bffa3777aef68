import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@atoll/kube';
import { REPAIR_INTERVAL_MS, TUNNEL } from '../kernel/layout';
import { readLinks } from '../kernel/links';
import { run } from '../kernel/run';
import { log } from '../runtime/log';
import { untilTerminated } from '../runtime/untilTerminated';

/**
 * Keeps the WireGuard device in being. A userspace device dies with its process, so this runs in
 * a container of its own, and the gateway agent can restart without it.
 */
export async function provideTunnelDevice(): Promise<void> {
  try {
    await ensureKernelDevice();
  } catch (error) {
    log.info(`Using wireguard-go, since ${messageOf(error)}`);
    if (!process.execve) throw new Error('Starting wireguard-go needs Node 24', { cause: error });
    // Unlike --foreground, this also drops a banner which claims that every Linux has WireGuard.
    const foreground = 'WG_PROCESS_FOREGROUND=1';
    process.execve('/usr/bin/env', ['env', foreground, 'wireguard-go', TUNNEL.device]);
  }
  log.info("Using the kernel's WireGuard");
  const terminated = untilTerminated().then(() => true);
  while (!(await Promise.race([terminated, delay(REPAIR_INTERVAL_MS)]))) await ensureKernelDevice();
}

async function ensureKernelDevice(): Promise<void> {
  const link = (await readLinks()).find(each => each.ifname === TUNNEL.device);
  if (link?.linkinfo?.info_kind === 'wireguard') return;
  await run('ip', ['link', 'add', TUNNEL.device, 'type', 'wireguard']);
}
