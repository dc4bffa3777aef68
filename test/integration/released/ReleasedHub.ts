import { glob, mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ROOT } from '../../lab';
import { Daemon, DIES_WITH_PARENT } from '../../lab/processes/Daemon';
import { unpackRelease } from '../../lab/unpackRelease';

const SERVE = `
import { overridePackagePathResolution } from '@backstage/backend-plugin-api/testUtils';
const { packages, port, ...settings } = require(process.argv[2]);
for (const [packageName, path] of packages)
  overridePackagePathResolution({ packageName, path });
const { TestHub } = require('./test/integration/hub/TestHub');
Object.assign(new TestHub(settings), { port }).start();`;

/** The hub of the release, out of the repository's history, as a process of its own. */
export class ReleasedHub {
  static async unpack(dir) {
    const root = join(dir, 'release');
    await unpackRelease(root);
    await symlink(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
    await mkdir(join(root, 'node_modules/@atoll'), { recursive: true });
    const packages = [];
    for await (const file of glob('{packages,plugins}/*/package.json', { cwd: root })) {
      const { name } = JSON.parse(await readFile(join(root, file), 'utf8'));
      packages.push([name, join(root, dirname(file))]);
      await symlink(join(root, dirname(file)), join(root, 'node_modules', name));
    }
    await writeFile(join(root, 'serve.ts'), SERVE);
    // Its TestHub needs nothing of the lab here, and CommonJS cannot load that.
    await writeFile(join(root, 'test/lab/index.ts'), '');
    return Object.assign(new ReleasedHub(), { root, packages });
  }

  /** Runs it in the place of a TestHub, whose clients then reach it. */
  async serveAs(hub) {
    const { database, atoll, port } = hub;
    const settings = join(this.root, 'settings.json');
    await writeFile(settings, JSON.stringify({ packages: this.packages, database, atoll, port }));
    const daemon = new Daemon({
      command: [...DIES_WITH_PARENT, process.execPath, '--import=tsx', 'serve.ts', settings],
      cwd: this.root,
      logPath: join(this.root, 'hub.log'),
    });
    await daemon.until('the released hub', () => hub.as('admin').me());
    return daemon;
  }
}
