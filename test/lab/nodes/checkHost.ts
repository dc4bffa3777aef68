import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { PRIVATE_DIRECTORIES } from './bootCommands';

const CNI_PLUGIN_DIRECTORIES = ['/usr/lib/cni', '/opt/cni/bin'];

export function cniPluginDir(): string {
  const directory = CNI_PLUGIN_DIRECTORIES.find(path => existsSync(`${path}/bridge`));
  if (!directory) throw new Error('The lab needs the package containernetworking-plugins');
  return directory;
}

/** Says what to do where this host cannot run nodes that use the given paths. */
export async function checkHost(paths: string[]): Promise<void> {
  cniPluginDir();
  // Loading the module changes how the host's own bridges filter, so that is left to its owner.
  if (!existsSync('/proc/sys/net/bridge')) {
    throw new Error("The lab's nodes need bridge filtering. Run: modprobe br_netfilter");
  }
  for (const path of paths) {
    const real = await realpath(path);
    const hidden = PRIVATE_DIRECTORIES.find(directory => real.startsWith(`${directory}/`));
    if (hidden) throw new Error(`Nodes have a ${hidden} of their own. Move ${path} out of it.`);
  }
}
