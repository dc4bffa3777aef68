import { mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NodeSetting, PodNetwork } from '../podNetworks/PodNetwork';
import { Daemon } from '../processes/Daemon';
import { run } from '../processes/run';
import { cniPluginDir } from './checkHost';

export interface CniHost {
  enter(command: string[]): string[];
  start(name: string, command: string[]): Daemon;
}

const pidFile = (index: number) => `/run/cni-daemon-${index}.pid`;

/** One node's share of its cluster's pod network. */
export class NodeCni {
  #daemons: Daemon[] = [];

  constructor(
    private readonly network: PodNetwork,
    private readonly setting: NodeSetting,
    private readonly host: CniHost,
  ) {}

  /** Writes the configuration, and links all plugins into one folder, as containerd wants them. */
  async install(pluginDir: string): Promise<void> {
    const { network, setting } = this;
    for (const dir of [pluginDir, setting.cniConfigDir]) {
      await rm(dir, { recursive: true, force: true });
      await mkdir(dir);
    }
    const programs = new Map([
      ...(await readdir(cniPluginDir())).map(name => [name, join(cniPluginDir(), name)] as const),
      ...Object.entries(network.programs?.() ?? {}),
    ]);
    for (const [name, path] of programs) await symlink(path, join(pluginDir, name));
    if (!network.plugin) return;
    const config = { cniVersion: '0.4.0', name: 'pods', plugins: [network.plugin(setting)] };
    await writeFile(join(setting.cniConfigDir, 'pods.conflist'), JSON.stringify(config));
  }

  start(): void {
    this.#daemons = (this.network.daemons?.(this.setting) ?? []).map((command, index) =>
      this.host.start(`cni-${index}`, [
        ...['setsid', '--wait', 'sh', '-c', `echo $$ > ${pidFile(index)}; exec "$@"`, 'sh'],
        ...command,
      ]),
    );
  }

  /** As when the CNI's pod on this node is replaced. */
  async restart(): Promise<void> {
    for (const [index, daemon] of this.#daemons.entries()) {
      await run(this.host.enter(['sh', '-c', `kill -TERM -$(cat ${pidFile(index)})`]));
      await daemon.ended;
    }
    this.start();
  }

  /** What its daemons have logged since they last started. */
  output(): string {
    return this.#daemons.map(daemon => daemon.output()).join('\n');
  }
}
