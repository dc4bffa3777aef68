import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Image } from '../images/ImageStore';
import { DIES_WITH_PARENT } from '../processes/Daemon';
import { run } from '../processes/run';
import { Supervisor } from '../processes/Supervisor';
import { diskOf } from './bootCommands';
import { importCommand, loadMissing, RECORD } from './importImages';

/** Unpacking is most of a node's first start, so it is done once, and new nodes get hard links. */
export class UnpackedImages {
  #unpacked?: Promise<void>;

  constructor(
    private readonly dir: string,
    private readonly images: Image[],
    private readonly supervisor: Supervisor,
  ) {}

  /** Does nothing for a node that has its images. */
  async giveTo(nodeDir: string): Promise<void> {
    if (existsSync(join(nodeDir, RECORD))) return;
    await (this.#unpacked ??= this.#unpack());
    const target = diskOf(nodeDir);
    await rm(target, { recursive: true, force: true });
    await run(['cp', '--archive', '--link', diskOf(this.dir), target]);
    // containerd writes to its databases, and never to a layer.
    const databases = await run(['find', '.', '-maxdepth', '3', '-name', '*.db'], { cwd: target });
    const copy = ['cp', '--remove-destination', '--parents', ...databases.split('\n'), target];
    await run(copy, { cwd: diskOf(this.dir) });
    await run(['cp', join(this.dir, RECORD), nodeDir]);
  }

  async #unpack(): Promise<void> {
    const { dir } = this;
    await rm(dir, { recursive: true, force: true });
    await mkdir(diskOf(dir), { recursive: true });
    const config = join(dir, 'containerd.toml');
    const disabled = ['io.containerd.internal.v1.opt', 'io.containerd.grpc.v1.cri'];
    await writeFile(config, `version = 2\ndisabled_plugins = ${JSON.stringify(disabled)}\n`);
    // With a /run of its own, it meets no containerd of the host.
    const script = 'mount --no-mtab --types tmpfs tmpfs /run && exec "$@"';
    const daemon = this.supervisor.start({
      command: [
        ...[...DIES_WITH_PARENT, 'unshare', '--mount', 'sh', '-c', script, 'sh'],
        ...['containerd', `--config=${config}`, `--root=${join(diskOf(dir), 'containerd')}`],
      ],
      logPath: join(dir, 'containerd.log'),
      stopBy: 'SIGTERM',
    });
    try {
      await daemon.until('containerd', () => daemon.output().includes('successfully booted'));
      const ctr = [...DIES_WITH_PARENT, 'nsenter', `--target=${daemon.pid}`, '--mount', 'ctr'];
      await loadMissing(dir, this.images, async archive =>
        run(await importCommand(dir, archive, ctr)),
      );
    } finally {
      await daemon.stop();
    }
  }
}
