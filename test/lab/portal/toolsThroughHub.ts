import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa, Options, ResultPromise } from 'execa';
import { writeShellEnvironment } from '../control/writeShellEnvironment';
import { ATOLLCTL } from './buildPortal';
import { runAtollctl } from './runAtollctl';

/** Runs kubectl or Helm as someone who has only the portal's sign-in, and the kubeconfig that it gives. */
export async function toolsThroughHub(
  hub: { url: string; token: string },
  namespace: string,
  parent: string,
): Promise<(line: string, options?: Options) => ResultPromise> {
  await mkdir(parent, { recursive: true });
  const dir = await mkdtemp(join(parent, 'home-'));
  await writeShellEnvironment(dir, { socketPath: '', atollctlPath: ATOLLCTL, variables: {} });
  const path = join(dir, 'kubeconfig');
  await writeFile(path, await runAtollctl(hub, ['kubeconfig', namespace, '--through-hub']), {
    mode: 0o600,
  });
  const env = {
    HOME: dir,
    KUBECONFIG: path,
    ATOLL_TOKEN: hub.token,
    PATH: `${join(dir, 'bin')}:${process.env.PATH}`,
  };
  return (line, options = {}) => {
    const [program = '', ...args] = line.split(' ');
    return execa(program, args, { ...options, cwd: dir, env: { ...env, ...options.env } });
  };
}
