import { join, resolve } from 'node:path';
import { contextsOf, messageOf } from '@atoll/kube';
import { Command, Option } from 'commander';
import { DemoOptions, runDemo } from './control/runDemo';
import { offerImports } from './own/offerImports';
import { planImports } from './own/planImports';
import { buildPortal, ROOT } from './portal/buildPortal';
import { startDemo } from './portal/startDemo';
import { interruption } from './processes/interruption';

interface Options {
  reset?: boolean;
  kubeconfig?: string;
  context?: string[];
  global?: string;
  yes?: boolean;
  dir?: string;
}

const program = new Command('npm start --')
  .description('Runs the portal until interrupted, with the lab or with your own clusters')
  .addOption(
    new Option('--reset', "delete the lab's clusters and data first").conflicts([
      'kubeconfig',
      'dir',
    ]),
  )
  .option('--kubeconfig <file>', 'start no lab, and offer to import the clusters of this file')
  .option('--context <names>', 'only these, separated by commas', text => text.split(','))
  .option('--global <context>', 'the one that becomes the global cluster. Default: the first')
  .option('--yes', 'import without asking')
  .option('--dir <folder>', 'where to keep the data. Default: .atoll, or .atoll-own')
  .parse();
const { reset, kubeconfig, context, global, yes, dir } = program.opts<Options>();
if (!kubeconfig && (context ?? global ?? yes))
  program.error('--context, --global and --yes go with --kubeconfig');

// npm runs a script in the package's folder, and says where it was called.
const asTyped = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);
const signal = interruption();
const log = (message: string) => console.log(message);

function withLab(): Pick<DemoOptions, 'dir' | 'startPortal'> {
  // The lab's images are mostly waited for, so the pages are built meanwhile. A failure shows at the next try.
  const built = buildPortal(log, signal).catch(() => {});
  return {
    dir: join(ROOT, '.atoll'),
    startPortal: options => built.then(() => startDemo(options)),
  };
}

/** Its data is apart from the lab's, since a reset must not lose the accounts on real clusters. */
async function withOwn(file: string): Promise<Pick<DemoOptions, 'dir' | 'startPortal' | 'mode'>> {
  const imports = planImports(await contextsOf(file), { chosen: context, global });
  return {
    dir: join(ROOT, '.atoll-own'),
    mode: 'none',
    async startPortal(options) {
      // With one cluster, projects have no other to use.
      const config = { atoll: { deploymentMode: 'single-cluster' } };
      const portal = await startDemo({ ...options, config });
      // An interruption does not wait for the imports, and only Linux ends the portal with its parent.
      process.once('exit', () => portal.pid && process.kill(portal.pid));
      await offerImports(portal, { kubeconfig: file, imports, yes }, options).catch(
        async (error: unknown) => {
          await portal.stop();
          throw error;
        },
      );
      return portal;
    },
  };
}

try {
  const setting = kubeconfig ? await withOwn(asTyped(kubeconfig)) : withLab();
  await runDemo({ ...setting, dir: dir ? asTyped(dir) : setting.dir, reset, signal, log });
} catch (error) {
  if (!signal.aborted) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
// A portal that was interrupted while it started may still be waiting for its clusters.
process.exit();
