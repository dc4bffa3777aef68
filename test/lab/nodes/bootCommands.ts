import { join } from 'node:path';

/** A node has its own of these, so it does not see what the host keeps there. */
export const PRIVATE_DIRECTORIES = ['/run', '/var/log', '/var/lib'];

// The kubelet writes these, and they are host-wide. It gets plain files in their place.
const HOST_WIDE_SETTINGS = [
  'vm/overcommit_memory',
  'vm/panic_on_oom',
  'kernel/panic',
  'kernel/panic_on_oops',
  'kernel/keys/root_maxkeys',
  'kernel/keys/root_maxbytes',
];

export function diskOf(nodeDir: string): string {
  return join(nodeDir, 'disk');
}

export function mountCommands(nodeDir: string): string[][] {
  return [
    ['mount', '--no-mtab', '--types', 'tmpfs', '--options', 'mode=755', 'tmpfs', '/run'],
    ['mount', '--types', 'tmpfs', '--options', 'mode=755', 'tmpfs', '/var/log'],
    ['mount', '--bind', diskOf(nodeDir), '/var/lib'],
    ['mkdir', '--parents', '/var/lib/atoll'],
    ...HOST_WIDE_SETTINGS.flatMap(setting => {
      const copy = `/run/sysctl/${setting}`;
      return [
        ['install', '-D', '--mode=644', `/proc/sys/${setting}`, copy],
        ['mount', '--bind', copy, `/proc/sys/${setting}`],
      ];
    }),
    ['mount', '--make-rshared', '/'],
  ];
}

export const FORWARDING_COMMANDS = [
  ['sysctl', '-w', 'net.ipv4.ip_forward=1', 'net.bridge.bridge-nf-call-iptables=1'],
  // Many distributions filter strictly, and that is the harder case for the mesh.
  ['sysctl', '-w', 'net.ipv4.conf.all.rp_filter=1', 'net.ipv4.conf.default.rp_filter=1'],
];
