import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../lab';
import { withImageStore } from '../lab/images/buildLabImages';
import { unpackRelease } from '../lab/unpackRelease';

/** The agents' image and chart of 0.1.0, out of the repository's history. */
export async function buildReleased(dir) {
  await unpackRelease(dir);
  const agent = join(dir, 'packages/agent');
  await execa(
    'esbuild',
    [
      ...['src/main.ts', '--bundle', '--platform=node', '--outfile=dist/atoll-agent.cjs'],
      ...['broker', 'kube'].map(name => `--alias:@atoll/${name}=../${name}/src/index.ts`),
    ],
    {
      cwd: agent,
      env: {
        NODE_PATH: ['packages/agent', 'packages/kube', 'packages/broker', '.']
          .map(each => join(ROOT, each, 'node_modules'))
          .join(':'),
      },
    },
  );
  const bundle = await readFile(join(agent, 'dist/atoll-agent.cjs'));
  const image = await withImageStore(
    () => {},
    undefined,
    (store, { node }) =>
      store.build({
        repository: 'released-agent',
        dockerfile: join(agent, 'Dockerfile'),
        base: node,
        inputs: [bundle],
        fillContext: context => cp(join(agent, 'dist'), join(context, 'dist'), { recursive: true }),
      }),
  );
  return { image, chart: join(dir, 'packages/charts/atoll-mesh') };
}
