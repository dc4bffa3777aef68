import { randomUUID } from 'node:crypto';
import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ROOT } from '../portal/buildPortal';
import { run } from '../processes/run';
import { recipe, withImageStore } from './buildLabImages';

/** What the hub's chart runs. The portal's image is built anew each time, from its real Dockerfile. */
export async function buildHubImages() {
  await run(['node', '--import=tsx', 'scripts/stagePortal.ts'], { cwd: ROOT });
  const staged = join(ROOT, 'dist/portal');
  return withImageStore(
    () => {},
    undefined,
    async (store, { debian, node }) => {
      const binary = join(dirname(process.execPath), 'helm');
      const helm = await store.build({
        ...recipe('helm'),
        inputs: [await run([binary, 'version'])],
        fillContext: context => cp(binary, join(context, 'helm'), { dereference: true }),
      });
      return {
        postgres: await store.build({ ...recipe('postgres'), base: debian }),
        portal: await store.build({
          repository: 'portal',
          dockerfile: join(staged, 'Dockerfile'),
          base: node,
          stages: { HELM_IMAGE: helm },
          inputs: [randomUUID()],
          fillContext: context => run(['mv', join(staged, 'app'), context]),
        }),
      };
    },
  );
}
