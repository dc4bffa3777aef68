import { statfs } from 'node:fs/promises';

const OVERLAYFS_MAGIC = 0x794c7630;

/** An overlay cannot be written on top of another, as inside a container. */
export async function supportsOverlay(dir: string): Promise<boolean> {
  return (await statfs(dir)).type !== OVERLAYFS_MAGIC;
}
