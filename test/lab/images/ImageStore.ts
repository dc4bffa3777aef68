import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { DIES_WITH_PARENT } from '../processes/Daemon';
import { run } from '../processes/run';
import { supportsOverlay } from './supportsOverlay';

const ARCHIVES_KEPT = 6;
// Whatever a build mounts or starts ends with it, even when it is killed.
const CONTAINED = [...DIES_WITH_PARENT, 'unshare', '--pid', '--mount-proc', '--kill-child'];

export interface Image {
  name: string;
  archive: string;
}

export interface Recipe {
  repository: string;
  /** The default is a hash of everything that goes into the image. */
  tag?: string;
  dockerfile: string;
  base?: Image;
  /** Other images that the Dockerfile names, by their build argument. */
  stages?: Record<string, Image>;
  /** What, besides the Dockerfile and the base, makes the image differ. */
  inputs?: (string | Buffer)[];
  /** Puts the files that the Dockerfile copies into an empty directory. */
  fillContext?: (dir: string) => Promise<unknown>;
}

/** Builds images with buildah and keeps them as archives. One process uses it at a time. */
export class ImageStore {
  constructor(
    private readonly dir: string,
    private readonly log: (message: string) => void,
    private readonly signal?: AbortSignal,
    private readonly workshop = dir,
  ) {}

  /** A store with the same archives that can build at the same time, since buildah's files are apart. */
  beside(): ImageStore {
    return new ImageStore(this.dir, this.log, this.signal, join(this.workshop, 'beside'));
  }

  async build(recipe: Recipe): Promise<Image> {
    const { repository, dockerfile, base, stages = {}, inputs = [] } = recipe;
    const hash = createHash('sha256');
    for (const input of [
      await readFile(dockerfile),
      base?.name ?? '',
      ...Object.values(stages).map(each => each.name),
      ...inputs,
    ]) {
      hash.update(input);
    }
    const digest = hash.digest('hex').slice(0, 12);
    const image = {
      name: `atoll.local/${repository}:${recipe.tag ?? digest}`,
      archive: join(this.dir, 'archives', repository, `${repository}-${digest}.oci`),
    };
    if (existsSync(image.archive)) {
      await utimes(image.archive, new Date(), new Date());
    } else {
      this.log(`Building the image ${image.name}`);
      await this.#make(recipe, image);
    }
    return image;
  }

  runContained(command: string[]): Promise<string> {
    return run([...CONTAINED, ...command], { env: { TMPDIR: this.#work }, signal: this.signal });
  }

  get #work(): string {
    return join(this.workshop, 'work');
  }

  async #make(
    { repository, dockerfile, base, stages, fillContext }: Recipe,
    image: Image,
  ): Promise<void> {
    const context = join(this.#work, 'context');
    const archives = join(this.dir, 'archives', repository);
    await rm(this.#work, { recursive: true, force: true });
    await mkdir(context, { recursive: true });
    await mkdir(archives, { recursive: true });
    await fillContext?.(context);

    await this.#buildah('rm', '--all');
    const sources = Object.entries({ ...stages, ...(base && { BASE_IMAGE: base }) });
    for (const [, source] of sources) await this.#ensureStored(source);
    // Only the latest build keeps this name, and with it the layers that the next one reuses.
    const latest = `localhost/${repository}:latest`;
    await this.#buildah(
      ...['bud', '--layers', '--isolation=chroot', '--pull-never', `--file=${dockerfile}`],
      // By default, a newer buildah raises these, which root in a container may not do.
      ...['--ulimit=nproc=4096:4096', '--ulimit=nofile=1024:1024'],
      ...sources.map(([argument, { name }]) => `--build-arg=${argument}=${name}`),
      ...[`--tag=${latest}`, context],
    );
    const draft = join(this.#work, 'image.oci');
    await this.#buildah(
      'push',
      '--disable-compression',
      latest,
      `oci-archive:${draft}:${image.name}`,
    );
    await rename(draft, image.archive);

    await this.#buildah('rmi', '--prune');
    await rm(this.#work, { recursive: true });
    await removeLeastUsed(archives);
  }

  async #ensureStored({ name, archive }: Image): Promise<void> {
    const stored = await this.#buildah('images', '--format={{.Name}}:{{.Tag}}');
    if (!stored.split('\n').includes(name)) await this.#buildah('pull', `oci-archive:${archive}`);
  }

  async #buildah(...args: string[]): Promise<string> {
    return this.runContained([
      'buildah',
      `--root=${join(this.workshop, 'storage')}`,
      `--runroot=${join(this.workshop, 'run')}`,
      `--storage-driver=${(await supportsOverlay(this.dir)) ? 'overlay' : 'vfs'}`,
      ...args,
    ]);
  }
}

async function removeLeastUsed(dir: string): Promise<void> {
  const paths = (await readdir(dir)).map(name => join(dir, name));
  const files = await Promise.all(paths.map(async path => ({ path, stats: await stat(path) })));
  files.sort((left, right) => right.stats.mtimeMs - left.stats.mtimeMs);
  for (const { path } of files.slice(ARCHIVES_KEPT)) await rm(path);
}
