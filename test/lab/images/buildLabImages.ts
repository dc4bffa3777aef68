import { cp, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheDir } from '../clusters/kubernetesVersions';
import { run } from '../processes/run';
import { tryLock } from '../processes/tryLock';
import { waitFor } from '../processes/waitFor';
import { copyNode } from './copyNode';
import { Image, ImageStore } from './ImageStore';

export const TOOLBOX_IMAGE = 'atoll.local/toolbox:lab';

const REPOSITORY_ROOT = join(import.meta.dirname, '../../..');
const AGENT_BUNDLE = 'dist/atoll-agent.cjs';
const LEFT_OUT = ['doc', 'man', 'locale'].map(
  name => `--dpkgopt=path-exclude=/usr/share/${name}/*`,
);
// Debian's own container images have these too.
const QUICKER = ['--dpkgopt=force-unsafe-io', '--aptopt=Acquire::Languages "none"'];
const BOOTSTRAP = ['mmdebstrap', '--variant=apt', ...LEFT_OUT, ...QUICKER, 'bookworm'];

export type LabImages = Record<'pause' | 'coredns' | 'toolbox' | 'agent', Image>;

export function imageCacheDir(): string {
  return join(cacheDir(), 'images');
}

/** Lends the store, with the base images in it, to one process at a time. */
export async function withImageStore<T>(
  log: (message: string) => void,
  signal: AbortSignal | undefined,
  build: (store: ImageStore, bases: Record<'debian' | 'node', Image>) => Promise<T>,
): Promise<T> {
  const dir = imageCacheDir();
  await mkdir(dir, { recursive: true });
  const unlock = await waitFor("another lab's image builds", () => tryLock(dir), {
    timeoutMs: 20 * 60_000,
    signal,
  });
  try {
    const store = new ImageStore(dir, log, signal);
    const debian = await store.build({
      ...recipe('debian'),
      inputs: BOOTSTRAP,
      fillContext: context => store.runContained([...BOOTSTRAP, join(context, 'root.tar')]),
    });
    const node = await store.build({
      ...recipe('node'),
      base: debian,
      inputs: [process.version],
      fillContext: context => copyNode(join(context, 'node')),
    });
    return await build(store, { debian, node });
  } finally {
    unlock();
  }
}

/** Builds what the cache lacks. No image comes from a registry. */
export function buildLabImages(
  log: (message: string) => void,
  signal?: AbortSignal,
): Promise<LabImages> {
  return withImageStore(log, signal, async (store, { debian: base, node }) => {
    const builds = [
      buildAgent(store, node, signal),
      buildSmallImages(store.beside(), base),
    ] as const;
    // The store must not be given back while a build goes on.
    await Promise.allSettled(builds);
    const [agent, others] = await Promise.all(builds);
    return { ...others, agent };
  });
}

async function buildSmallImages(store: ImageStore, base: Image) {
  const coredns = join(dirname(process.execPath), 'coredns');
  return {
    pause: await store.build({ ...recipe('pause'), base }),
    coredns: await store.build({
      ...recipe('coredns'),
      base,
      inputs: [await readFile(coredns)],
      fillContext: context => cp(coredns, join(context, 'coredns'), { dereference: true }),
    }),
    toolbox: await store.build({ ...recipe('toolbox'), base, tag: 'lab' }),
  };
}

async function buildAgent(store: ImageStore, base: Image, signal?: AbortSignal): Promise<Image> {
  const agentDir = join(REPOSITORY_ROOT, 'packages/agent');
  await run(['yarn', 'workspace', '@atoll/agent', 'build'], { cwd: REPOSITORY_ROOT, signal });
  const bundle = await readFile(join(agentDir, AGENT_BUNDLE));
  const daemons = join(agentDir, 'daemons');
  const files = await Promise.all(
    (await readdir(daemons)).map(name => readFile(join(daemons, name))),
  );
  return store.build({
    repository: 'agent',
    dockerfile: join(agentDir, 'Dockerfile'),
    base,
    inputs: [bundle, ...files],
    fillContext: async context => {
      await cp(daemons, join(context, 'daemons'), { recursive: true });
      await mkdir(dirname(join(context, AGENT_BUNDLE)));
      await writeFile(join(context, AGENT_BUNDLE), bundle);
    },
  });
}

export function recipe(repository: string) {
  return { repository, dockerfile: join(import.meta.dirname, `${repository}.Dockerfile`) };
}
