import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parseVersion } from '@atoll/backstage-plugin-atoll-common';
import { RemoteSource } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, KubeConnection, Manifest, messageOf, toKubeconfig } from '@atoll/kube';
import { pick } from 'lodash';
import pLimit from 'p-limit';
import { inHome, sweepHomes } from './helmHomes';
import { Launcher } from './Launcher';
import { objectsIn } from './helmReleases/chartObjects';

const run = promisify(execFile);
const TIMEOUT_MS = 180_000;
/** A person waits for a download. */
const PULL_TIMEOUT_MS = 20_000;
/** Helm's own default. */
const HOOK_SECONDS = 300;
/** A run on a cluster may take as long as this many hooks. */
const MAX_HOOKS = 12;
const ROUTING = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap(name => [
  name,
  name.toLowerCase(),
]);

export interface HelmRelease {
  connection: KubeConnection;
  namespace: string;
  name: string;
  /** How long each hook may take, if that is more than usual. */
  hookSeconds?: number;
  serverSide?: boolean;
  signal?: AbortSignal;
}

interface Rendering {
  name: string;
  namespace: string;
  kubernetes?: string;
}

const applyFlags = ({ serverSide }: HelmRelease) => [
  ...(serverSide ? ['--server-side=true', '--force-conflicts'] : ['--server-side=false']),
  '--history-max=10',
];

interface RunOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  timeout?: number;
  signal?: AbortSignal;
}

async function archiveIn(home: string): Promise<Buffer> {
  return readFile(join(home, (await readdir(home)).find(name => name.endsWith('.tgz')) ?? ''));
}

/** Runs the real Helm. Credentials are in private files or on standard input, as values are. */
export class Helm {
  readonly #launcher = new Launcher();
  #running = new AbortController();
  /** Each run takes some 60 MB. Those that wait for a cluster do not delay those that only compute. */
  readonly #slots = { onCluster: pLimit(16), local: pLimit(4) };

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
    await sweepHomes();
    return new Helm(binary);
  }

  async upgrade(
    release: HelmRelease,
    archive: Buffer,
    values: object,
    labels: Record<string, string>,
  ) {
    const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
    const flags = [
      '--install',
      '--skip-crds',
      '--reset-values',
      ...applyFlags(release),
      `--labels=${pairs.join()}`,
      '--values=-',
    ];
    await inHome({ 'chart.tgz': archive }, folder =>
      this.#runOn(
        release,
        ['upgrade', release.name, join(folder, 'chart.tgz'), ...flags],
        JSON.stringify(values),
      ),
    );
  }

  async rollback(release: HelmRelease, revision: number): Promise<void> {
    await this.#runOn(release, [
      'rollback',
      release.name,
      String(revision),
      ...applyFlags(release),
    ]);
  }

  async uninstall(release: HelmRelease, { hooks }: { hooks: boolean }): Promise<void> {
    const flags = ['--ignore-not-found', `--no-hooks=${!hooks}`];
    await this.#runOn(release, ['uninstall', release.name, ...flags]);
  }

  /** Renders a chart without a cluster, and without its hooks. */
  template(
    { name, namespace, kubernetes = '' }: Rendering,
    archive: Buffer,
    values: object,
    more: string[] = [],
  ): Promise<string> {
    const version = parseVersion(kubernetes)?.join('.');
    const flags = [
      `--namespace=${namespace}`,
      ...more,
      '--no-hooks',
      '--values=-',
      ...(version ? [`--kube-version=${version}`] : []),
    ];
    return inHome({ 'chart.tgz': archive }, home =>
      this.#run(home, ['template', name, join(home, 'chart.tgz'), ...flags], {
        input: JSON.stringify(values),
      }),
    );
  }

  /** What is in the `crds/` of a chart, and of the subcharts that these values turn on. */
  async crds(target: Rendering, archive: Buffer, values: object): Promise<Manifest[]> {
    const all = objectsIn(
      await inHome({ 'chart.tgz': archive }, home =>
        this.#run(home, ['show', 'crds', join(home, 'chart.tgz')]),
      ),
    );
    if (!all.length) return [];
    // A chart that renders only with a cluster gets them all.
    const rendered = await this.template(target, archive, values, ['--include-crds']).then(
      objectsIn,
      () => all,
    );
    const names = new Set(rendered.map(describeObject));
    return all.filter(each => names.has(describeObject(each)));
  }

  /** A chart's folder as an archive. */
  package(chart: string): Promise<Buffer> {
    return inHome({}, async home => {
      await this.#run(home, ['package', chart, '--destination', home]);
      return archiveIn(home);
    });
  }

  pull(
    { url, chart, username, password, ca, plainHttp }: RemoteSource,
    version: string,
  ): Promise<Buffer> {
    return inHome({ 'ca.pem': ca }, async home => {
      const options = { env: pick(process.env, ROUTING), timeout: PULL_TIMEOUT_MS };
      const transport = [
        ...(ca ? [`--ca-file=${join(home, 'ca.pem')}`] : []),
        ...(plainHttp ? ['--plain-http'] : []),
      ];
      const login = username ? [`--username=${username}`, '--password-stdin'] : [];
      const isOci = url.startsWith('oci://');
      const prepare = isOci
        ? ['registry', 'login', new URL(url).host]
        : ['repo', 'add', 'source', url];
      if (!isOci || username)
        await this.#run(home, [...prepare, ...login, ...transport], {
          ...options,
          input: password,
        });
      const flags = [`--version=${version}`, `--destination=${home}`, ...transport];
      await this.#run(home, ['pull', isOci ? url : `source/${chart}`, ...flags], options);
      return archiveIn(home);
    });
  }

  /** Ends the runs that are under way. */
  interrupt(): void {
    this.#running.abort();
    this.#running = new AbortController();
  }

  #runOn(release: HelmRelease, args: string[], input?: string): Promise<string> {
    const { connection, namespace, hookSeconds = 0, signal } = release;
    const seconds = Math.max(hookSeconds, HOOK_SECONDS);
    return inHome({ kubeconfig: toKubeconfig(connection) }, home =>
      this.#run(home, [...args, `--namespace=${namespace}`, `--timeout=${seconds}s`], {
        input,
        signal,
        timeout: MAX_HOOKS * seconds * 1000,
        env: { KUBECONFIG: join(home, 'kubeconfig') },
      }),
    );
  }

  async #run(
    home: string,
    args: string[],
    { input = '', env, timeout = TIMEOUT_MS, signal: own }: RunOptions = {},
  ): Promise<string> {
    try {
      const signal = AbortSignal.any([this.#running.signal, ...(own ? [own] : [])]);
      // The hub's own HELM_* and proxy variables must not redirect it.
      const launch = {
        input,
        signal,
        timeout,
        env: { PATH: process.env.PATH, HOME: home, ...env },
      };
      return await this.#slots[env?.KUBECONFIG ? 'onCluster' : 'local'](() =>
        this.#launcher.run(this.binary, args, launch),
      );
    } catch (error) {
      const { stderr, killed } = error as { stderr?: string; killed?: boolean };
      const cause = own?.aborted
        ? messageOf(own.reason)
        : killed
          ? `no result within ${timeout / 1000} s`
          : (/^Error: (.*)/ms.exec(stderr ?? '')?.[1]?.trim() ?? messageOf(error));
      throw new Error(`helm ${args[0]} failed: ${cause}`, { cause: error });
    }
  }
}
