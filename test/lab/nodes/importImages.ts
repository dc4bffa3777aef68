import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Image } from '../images/ImageStore';
import { supportsOverlay } from '../images/supportsOverlay';

/** The file that lists the images that a node has had. */
export const RECORD = 'loaded-images';

export async function snapshotterFor(dir: string) {
  return (await supportsOverlay(dir)) ? 'overlayfs' : 'native';
}

/** Imports the images that the node in `dir` has not had yet. */
export async function loadMissing(
  dir: string,
  images: Image[],
  load: (archive: string) => Promise<unknown>,
): Promise<void> {
  const record = join(dir, RECORD);
  const loaded = existsSync(record) ? (await readFile(record, 'utf8')).split('\n') : [];
  for (const { archive } of images) if (!loaded.includes(basename(archive))) await load(archive);
  await writeFile(record, images.map(({ archive }) => basename(archive)).join('\n'));
}

export async function importCommand(dir: string, archive: string, ctr = ['ctr']) {
  const snapshotter = `--snapshotter=${await snapshotterFor(dir)}`;
  return [...ctr, '--namespace=k8s.io', 'images', 'import', snapshotter, archive];
}
