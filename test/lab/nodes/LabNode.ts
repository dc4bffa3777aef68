import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KubeNode } from '@atoll/kube';
import { ClusterContext } from '../clusters/ClusterContext';
import { Kubectl } from '../clusters/ControlPlane';
import { kubernetesProgram } from '../clusters/kubernetesVersions';
import { Machine } from '../network/Machine';
import { Daemon } from '../processes/Daemon';
import { run } from '../processes/run';
import { NodePlan } from '../state/LabState';
import { mountCommands, podNetworkCommands } from './bootCommands';
import { cniPluginDir } from './checkHost';
import { dnsAddress, nodeFiles } from './nodeFiles';
import { removeCgroups } from './removeCgroups';
import { importCommand, loadMissing, snapshotterFor } from './importImages';

const RESOLVE = `const resolver = new dns.promises.Resolver({ timeout: 500, tries: 1 });
resolver.setServers([process.argv[1]]);
resolver.resolve4('kubernetes.default.svc.cluster.local');`;

/** A machine with containerd, a kubelet and kube-proxy. */
export class LabNode {
  readonly name: string;
  readonly address: string;
  readonly podCidr: string;
  readonly gateway: boolean;
  readonly version?: string;
  readonly labels?: Record<string, string>;
  readonly #dir: string;
  #machine?: Machine;
  #proxy?: Daemon;

  constructor(
    private readonly plan: NodePlan,
    private readonly context: Required<ClusterContext>,
  ) {
    this.name = plan.name;
    this.address = context.network.addressOf(plan.slot);
    this.podCidr = plan.podCidr;
    this.gateway = plan.gateway;
    this.version = plan.version;
    this.labels = plan.labels;
    this.#dir = join(context.dir, 'nodes', plan.name);
  }

  /** The command line that runs `command` on this node, where `kubectl` reaches its cluster. */
  enter(command: string[]): string[] {
    if (!this.#machine) throw new Error(`The node ${this.name} is stopped`);
    const kubeconfig = `KUBECONFIG=${this.context.systemKubeconfigPath}`;
    return this.#machine.enter(['env', kubeconfig, ...command]);
  }

  async start(kubectl: Kubectl): Promise<void> {
    if (this.#machine) return;
    try {
      await this.#boot();
      await this.#startKubernetes(kubectl);
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** Pods may still be marked ready from an earlier run, so this asks the DNS itself. */
  async waitForDns(): Promise<void> {
    const query = [process.execPath, '--eval', RESOLVE, dnsAddress(this.context.plan)];
    await this.#proxy?.until(`the cluster's DNS to answer ${this.name}`, () =>
      run(this.enter(query)).then(() => true),
    );
  }

  async stop(): Promise<void> {
    const machine = this.#machine;
    this.#machine = undefined;
    await this.context.network.unplug(this.plan.slot);
    await machine?.powerOff();
    await removeCgroups(this.#dir);
  }

  async destroy(): Promise<void> {
    await this.stop();
    await rm(this.#dir, { recursive: true, force: true, maxRetries: 3 });
  }

  /** What the CNI does when another node comes or goes. A stopped node learns of it as it boots. */
  async route(verb: 'replace' | 'delete', { podCidr, address }: LabNode): Promise<void> {
    if (this.#machine) await run(this.enter(['ip', 'route', verb, podCidr, 'via', address]));
  }

  async loadImage(archive: string): Promise<void> {
    await run(this.enter(await importCommand(this.#dir, archive)));
  }

  async #boot(): Promise<void> {
    const { network, images, unpacked, plan: cluster } = this.context;
    await mkdir(this.#config(), { recursive: true });
    await unpacked.giveTo(this.#dir);
    const files = nodeFiles({
      cluster,
      node: this.plan,
      configDir: this.#config(),
      caPath: this.context.credentials.path('ca.crt'),
      kubeconfigPath: this.context.systemKubeconfigPath,
      pauseImage: images.pause.name,
      cniPluginDir: cniPluginDir(),
      snapshotter: await snapshotterFor(this.#dir),
    });
    for (const [name, text] of Object.entries(files)) await writeFile(this.#config(name), text);

    this.#machine = await network.startMachine(this.plan.slot, this.#log('machine'));
    await this.#machine.runAll([
      ['sysctl', '-w', `kernel.hostname=${this.name}`],
      ...mountCommands(this.#dir),
      ...podNetworkCommands(cluster, this.plan, slot => network.addressOf(slot)),
    ]);
    const containerd = this.#run('containerd', [`--config=${this.#config('containerd.toml')}`]);
    await containerd.until(`containerd on ${this.name}`, () =>
      containerd.output().includes('containerd successfully booted'),
    );
    await loadMissing(this.#dir, Object.values(images), archive => this.loadImage(archive));
  }

  async #startKubernetes(kubectl: Kubectl): Promise<void> {
    const startedAt = Math.floor(Date.now() / 1000) * 1000;
    this.#proxy = this.#run('kube-proxy', [`--config=${this.#config('kube-proxy.yaml')}`]);
    // A pod that dials the API server before its rule exists hangs for 30 s.
    await this.#proxy.until(`kube-proxy on ${this.name}`, async () => {
      const listings = {
        iptables: ['iptables-save', '--table', 'nat'],
        nftables: ['nft', 'list', 'table', 'ip', 'kube-proxy'],
      };
      return /default\/kubernetes(:|\/tcp\/)https/.test(
        await run(this.enter(listings[this.context.plan.kubeProxy])),
      );
    });
    const kubelet = this.#run('kubelet', [
      `--config=${this.#config('kubelet.yaml')}`,
      `--kubeconfig=${this.context.systemKubeconfigPath}`,
      `--node-ip=${this.address}`,
    ]);
    await kubelet.until(`the node ${this.name} to be ready`, async () => {
      const node = await kubectl(['get', 'node', this.name, '--output=json']);
      return isReadySince(JSON.parse(node) as KubeNode, startedAt);
    });
  }

  #run(program: string, args: string[]): Daemon {
    return this.context.supervisor.start({
      command: this.enter([
        program === 'containerd' ? program : kubernetesProgram(program, this.version),
        ...args,
      ]),
      logPath: this.#log(program),
      // It ends with its machine.
      stopBy: 'end-of-input',
    });
  }

  #config(file = ''): string {
    return join(this.#dir, 'config', file);
  }

  #log(name: string): string {
    return join(this.#dir, 'logs', `${name}.log`);
  }
}

/** After a power cut, the Node goes on saying "ready" for a while. */
function isReadySince(node: KubeNode, time: number): boolean {
  const ready = node.status?.conditions?.find(condition => condition.type === 'Ready');
  return ready?.status === 'True' && new Date(ready.lastHeartbeatTime ?? 0).getTime() >= time;
}
