import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { KubeConnection, messageOf, toKubeconfig } from '@atoll/kube';

const run = promisify(execFile);
const TIMEOUT_MS = 180_000;

export interface Release {
  connection: KubeConnection;
  namespace: string;
  name: string;
}

/** Runs the real Helm. The credential is in a private file, and values are on standard input. */
export class Helm {
  readonly #stopped = new AbortController();

  private constructor(private readonly binary: string) {}

  static async check(binary: string): Promise<Helm> {
    const advice = 'Install Helm 4, or set atoll.helm.binary to its path';
    const { stdout } = await run(binary, ['version', '--short'], { timeout: 30_000 }).catch(
      (error: unknown) => {
        throw new Error(`Atoll cannot run "${binary}" (${messageOf(error).trim()}). ${advice}`);
      },
    );
    if (!stdout.startsWith('v4.')) {
      throw new Error(`"${binary}" reports the version "${stdout.trim().slice(0, 40)}". ${advice}`);
    }
    return new Helm(binary);
  }

  async upgrade(release: Release, chart: string, values: object, labels: Record<string, string>) {
    const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
    const flags = ['--install', '--create-namespace', '--reset-values', '--history-max=5'];
    const apply = ['--server-side=true', '--force-conflicts'];
    await this.#run(
      release,
      [
        'upgrade',
        release.name,
        chart,
        ...flags,
        ...apply,
        `--labels=${pairs.join()}`,
        '--values=-',
      ],
      JSON.stringify(values),
    );
  }

  manifest(release: Release): Promise<string> {
    return this.#run(release, ['get', 'manifest', release.name]);
  }

  async uninstall(release: Release, { hooks }: { hooks: boolean }): Promise<void> {
    const flags = ['--ignore-not-found', '--timeout=2m', `--no-hooks=${!hooks}`];
    await this.#run(release, ['uninstall', release.name, ...flags]);
  }

  /** A chart's folder as an archive that Helm can install from a URL. */
  async package(chart: string): Promise<Buffer> {
    const home = await mkdtemp(join(tmpdir(), 'atoll-helm-'));
    try {
      await run(this.binary, ['package', chart, '--destination', home], { timeout: TIMEOUT_MS });
      const [archive = ''] = await readdir(home);
      return await readFile(join(home, archive));
    } finally {
      await rm(home, { recursive: true, force: true });
    }
  }

  stop(): void {
    this.#stopped.abort();
  }

  async #run({ connection, namespace }: Release, args: string[], input = ''): Promise<string> {
    const home = await mkdtemp(join(tmpdir(), 'atoll-helm-'));
    try {
      const kubeconfig = join(home, 'kubeconfig');
      await writeFile(kubeconfig, toKubeconfig(connection), { mode: 0o600 });
      const running = run(this.binary, [...args, `--namespace=${namespace}`], {
        // The hub's own HELM_* and proxy variables must not redirect it.
        env: { PATH: process.env.PATH, HOME: home, KUBECONFIG: kubeconfig },
        signal: this.#stopped.signal,
        timeout: TIMEOUT_MS,
        maxBuffer: 64 * 2 ** 20,
      });
      running.child.stdin?.on('error', () => {}).end(input);
      return (await running).stdout;
    } catch (error) {
      const { stderr } = error as { stderr?: string };
      const cause = /^Error: (.*)/ms.exec(stderr ?? '')?.[1]?.trim() ?? messageOf(error);
      throw new Error(`helm ${args[0]} failed: ${cause}`, { cause: error });
    } finally {
      await rm(home, { recursive: true, force: true });
    }
  }
}
