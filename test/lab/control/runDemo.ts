import { once } from 'node:events';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { DEFAULT_CLUSTERS } from '../clusters/defaultClusters';
import { Lab } from '../Lab';
import { labMode, LabMode } from '../labMode';
import { cleanUpLab } from '../state/cleanUpLab';
import { lockLab } from '../state/lockLab';
import { Portal, runLabCommand } from './runLabCommand';
import { serveControl } from './serveControl';
import { writeShellEnvironment } from './writeShellEnvironment';

const SOCKET = 'control.sock';
const STILL_STARTING = 'Atoll is still starting. Wait for "Atoll is ready".';
const NOTICES: Partial<Record<LabMode, string>> = {
  'api-only': 'The lab has API servers only, and runs no pods: the mesh needs root.',
  none: 'The portal starts with no lab, which needs Linux on x86-64.',
};

type Log = (message: string) => void;
type DemoPortal = Portal & { url: string; atollctlPath: string };

export interface DemoOptions {
  dir: string;
  reset?: boolean;
  /** Default: the most that this machine can run. */
  mode?: LabMode;
  log: Log;
  signal: AbortSignal;
  startPortal: (options: {
    dir: string;
    lab: Lab | undefined;
    clustersUp?: Promise<unknown>;
    log: Log;
    signal: AbortSignal;
  }) => Promise<DemoPortal>;
}

/** Runs the lab and the portal until `signal` aborts, and then stops them. */
export async function runDemo({ dir, reset, mode: asked, log, signal, startPortal }: DemoOptions) {
  const mode = asked ?? labMode();
  const socketPath = join(dir, SOCKET);
  const interrupted = once(signal, 'abort').then(() => log('Stopping'));
  const running: { lab?: Lab; portal?: DemoPortal } = {};
  await using cleanUp = new AsyncDisposableStack();

  await mkdir(dir, { recursive: true, mode: 0o700 });
  const controlled = {
    lab: () => required(running.lab, mode === 'none' ? NOTICES.none : STILL_STARTING),
    portal: () => required(running.portal, STILL_STARTING),
  };
  cleanUp.defer(await serveControl(socketPath, args => runLabCommand(args, controlled)));
  if (reset) await wipe(dir, mode);
  // Nobody should take an earlier run's token as a sign that this one is ready.
  const removeEnv = () => rm(join(dir, 'env'), { force: true });
  await removeEnv();
  cleanUp.defer(removeEnv);

  const notice = !asked && NOTICES[mode];
  if (notice) log(process.env.ATOLL_LAB_MODE ? `As ATOLL_LAB_MODE asks: ${notice}` : notice);
  const lab =
    mode === 'none' ? undefined : await Lab.open({ dir: labDirOf(dir), mode, log, signal });
  cleanUp.defer(() => lab?.close());
  signal.throwIfAborted();

  const clustersUp =
    lab &&
    Promise.all(DEFAULT_CLUSTERS.map(spec => lab.addCluster(spec))).then(() => (running.lab = lab));
  // The portal's start reports a failure, once it comes to need the clusters.
  clustersUp?.catch(() => {});
  const starting = startPortal({ dir, lab, clustersUp, log, signal });
  const portal = await Promise.race([starting, interrupted]);
  if (!portal) return;
  cleanUp.defer(() => portal.stop());
  running.portal = portal;

  await writeShellEnvironment(dir, {
    socketPath,
    atollctlPath: portal.atollctlPath,
    variables: {
      ATOLL_URL: portal.url,
      ATOLL_TOKEN: await portal.token('admin'),
      KUBECONFIG: running.lab?.kubeconfigPath,
    },
  });
  log(`Atoll is ready at ${portal.url}`);
  if (!running.lab) log(`Sign in as admin at ${portal.url}/atoll, which shows the next step`);
  const tools = running.lab
    ? 'atollctl, atoll-lab, kubectl and helm'
    : 'atollctl, kubectl and helm';
  log(`For ${tools}, run \`. ${relative('.', join(dir, 'env'))}\` in a shell. Ctrl-C stops.`);
  await interrupted;
}

async function wipe(dir: string, mode: LabMode): Promise<void> {
  if (mode !== 'none') {
    const unlock = await lockLab(labDirOf(dir));
    await cleanUpLab(labDirOf(dir)).finally(unlock);
  }
  for (const name of await readdir(dir)) {
    if (name !== SOCKET) await rm(join(dir, name), { recursive: true });
  }
}

function labDirOf(dir: string): string {
  return join(dir, 'lab');
}

function required<T>(part: T | undefined, reason?: string): T {
  if (part === undefined) throw new Error(reason);
  return part;
}
