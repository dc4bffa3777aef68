import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addressAt } from '@atoll/broker';
import { KubeNode } from '@atoll/kube';
import { ClusterContext } from '../clusters/ClusterContext';
import { Kubectl } from '../clusters/ControlPlane';
import { kubernetesProgram } from '../clusters/kubernetesVersions';
import { Machine } from '../network/Machine';
import { NodeSetting, PodNetwork } from '../podNetworks/PodNetwork';
import { podNetworks } from '../podNetworks/podNetworks';
import { Daemon } from '../processes/Daemon';
import { run } from '../processes/run';
import { NodePlan } from '../state/LabState';
import { FORWARDING_COMMANDS, mountCommands } from './bootCommands';
import { NodeCni } from './NodeCni';
import { dnsAddress, nodeFiles } from './nodeFiles';
import { removeCgroups } from './removeCgroups';
import { importCommand, loadMissing, snapshotterFor } from './importImages';

const RESOLVE = `const resolver = new dns.promises.Resolver({ timeout: 500, tries: 1 });
resolver.setServers([process.argv[1]]);
resolver.resolve4('kubernetes.default.svc.cluster.local');`;

/** A machine with containerd, a kubelet and kube-proxy. */
export class LabNode {
  readonly name: string;
  /** Its internal IP. The host cannot dial one that is in the pod range. */
  readonly address: string;
  readonly podCidr: string;
  readonly gateway: boolean;
  readonly version?: string;
  readonly labels?: Record<string, string>;
  readonly cni: NodeCni;
  readonly #dir: string;
  readonly #podNetwork: PodNetwork;
  readonly #setting: NodeSetting;
  #machine?: Machine;
  #proxy?: Daemon;

  constructor(
    private readonly plan: NodePlan,
    private readonly context: Required<ClusterContext>,
  ) {
    this.name = plan.name;
    this.#podNetwork = podNetworks[context.plan.network];
    this.address = this.#addressOf(plan);
    this.podCidr = plan.podCidr;
    this.gateway = plan.gateway;
    this.version = plan.version;
    this.labels = plan.labels;
    this.#dir = join(context.dir, 'nodes', plan.name);
    this.#setting = {
      ...{ cluster: context.plan, node: plan, address: this.address },
      labAddress: context.network.addressOf(plan.slot),
      labSubnet: context.network.link.subnet,
      hostAddress: context.network.hostAddress,
      kubeconfigPath: context.systemKubeconfigPath,
      caPath: context.credentials.path('ca.crt'),
      apiAddress: context.apiAddress,
      cniConfigDir: this.#config('cni'),
    };
    this.cni = new NodeCni(this.#podNetwork, this.#setting, {
      enter: command => this.enter(command),
      start: (name, command) => this.#start(name, command),
    });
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
  async route(verb: 'replace' | 'delete', peer: LabNode): Promise<void> {
    await this.#machine?.runAll(this.#routeCommands(verb, peer.plan));
  }

  async loadImage(archive: string): Promise<void> {
    await run(this.enter(await importCommand(this.#dir, archive)));
  }

  async #boot(): Promise<void> {
    const { network, images, unpacked, plan: cluster } = this.context;
    await mkdir(this.#config(), { recursive: true });
    await unpacked.giveTo(this.#dir);
    await this.cni.install(this.#config('plugins'));
    const files = nodeFiles({
      ...this.#setting,
      configDir: this.#config(),
      pauseImage: images.pause.name,
      cniPluginDir: this.#config('plugins'),
      snapshotter: await snapshotterFor(this.#dir),
    });
    for (const [name, text] of Object.entries(files)) await writeFile(this.#config(name), text);

    this.#machine = await network.startMachine(this.plan.slot, this.#log('machine'));
    await this.#machine.runAll([
      ['sysctl', '-w', `kernel.hostname=${this.name}`],
      ...mountCommands(this.#dir),
      ...FORWARDING_COMMANDS,
      ...(this.#podNetwork.bootCommands?.(this.#setting) ?? []),
      ...cluster.nodes
        .filter(peer => peer.name !== this.name)
        .flatMap(peer => this.#routeCommands('replace', peer)),
    ]);
    if (this.#podNetwork.sharesSubnet) await network.routeTo(this.address);
    this.cni.start();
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
    const path = program === 'containerd' ? program : kubernetesProgram(program, this.version);
    return this.#start(program, [path, ...args]);
  }

  #start(name: string, command: string[]): Daemon {
    return this.context.supervisor.start({
      command: this.enter(command),
      logPath: this.#log(name),
      // It ends with its machine.
      stopBy: 'end-of-input',
    });
  }

  #addressOf({ podCidr, slot }: NodePlan): string {
    return this.#podNetwork.sharesSubnet
      ? addressAt(podCidr, 2)
      : this.context.network.addressOf(slot);
  }

  #routeCommands(verb: string, peer: NodePlan): string[][] {
    const range = this.#podNetwork.routedRange?.(peer);
    return range ? [['ip', 'route', verb, range, 'via', this.#addressOf(peer)]] : [];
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
