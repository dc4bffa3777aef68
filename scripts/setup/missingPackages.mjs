import { findProgram } from './findProgram.mjs';

// Each package is recognised by a file, not by its name. So an equivalent, such as Docker's
// containerd.io, is accepted instead of replaced.
const ADDON_BUILD = { make: ['make'], 'g++': ['g++'], python3: ['python3'] };
const FULL_LAB = {
  containerd: ['containerd'],
  runc: ['runc'],
  'containernetworking-plugins': ['/usr/lib/cni/bridge', '/opt/cni/bin/bridge'],
  iptables: ['iptables'],
  conntrack: ['conntrack'],
  iproute2: ['ip'],
  nftables: ['nft'],
  procps: ['sysctl'],
  'wireguard-tools': ['wg'],
  mmdebstrap: ['mmdebstrap'],
  'debian-archive-keyring': ['/usr/share/keyrings/debian-archive-keyring.gpg'],
  buildah: ['buildah'],
  // From Debian 13 on, buildah looks for it even when a build has no network of its own.
  netavark: ['/usr/lib/podman/netavark', '/usr/libexec/podman/netavark'],
};
const BROWSER = {
  chromium: ['chromium', 'chromium-browser'],
  'fonts-liberation': ['/usr/share/fonts/truetype/liberation', '/usr/share/fonts/liberation'],
};
const GUEST = {
  'qemu-system-x86': ['qemu-system-x86_64'],
  busybox: ['busybox'],
  kmod: ['depmod'],
  socat: ['socat'],
};

/**
 * The Debian packages that a task needs as root and that this machine lacks.
 *
 * @param {string} task
 * @param {NodeJS.ProcessEnv} env
 */
export function missingPackages(task, env) {
  const fullLab = process.arch === 'x64' && (env.ATOLL_LAB_MODE || 'full') === 'full';
  const wanted = {
    ...ADDON_BUILD,
    ...(fullLab && !['pack', 'portal', 'dynamic', 'generate'].includes(task) && FULL_LAB),
    ...(task === 'test' && { ...BROWSER, tcpdump: ['tcpdump'] }),
    ...(['test', 'bench'].includes(task) && { curl: ['curl'] }),
    // Calico calls it.
    ...(env.ATOLL_PEERS && { ipset: ['ipset'] }),
    ...(task === 'guest' && GUEST),
    ...(task === 'bench' && { dnsperf: ['dnsperf'], 'wireguard-go': ['wireguard-go'] }),
  };
  return Object.entries(wanted)
    .filter(([, files]) => !findProgram(files, env))
    .map(([name]) => name);
}
