import { readFile } from 'node:fs/promises';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addressAt } from '@atoll/broker';
import { isKubeError, KubeClient, KubeConnection, KubeObject } from '@atoll/kube';
import { LabNetwork } from '../network/LabNetwork';
import { LabNode } from '../nodes/LabNode';
import { podNetworks } from '../podNetworks/podNetworks';
import { run } from '../processes/run';
import { waitFor } from '../processes/waitFor';
import { ClusterPlan, NodePlan } from '../state/LabState';
import { ClusterContext, LabFacilities } from './ClusterContext';
import { auditLogPath } from './controlPlaneCommands';
import { kubeProxyConfigMap, nodeObject } from './clusterObjects';
import { ControlPlane } from './ControlPlane';
import { coreDnsConfigMap, coreDnsObjects } from './coreDnsObjects';
import { Credentials, Identity } from './Credentials';
import { LAB_USERS, LabUser } from './labUsers';
import { renderKubeconfig } from './renderKubeconfig';

/** One real Kubernetes cluster. `Lab` starts and stops it. */
export class LabCluster {
  readonly name: string;
  readonly podCidr: string;
  readonly serviceCidr: string;
  /** In reach of the host and, in the full lab, of every node and pod. */
  readonly server: string;
  nodes: readonly LabNode[];
  readonly #context: ClusterContext;
  readonly #controlPlane: ControlPlane;

  constructor(plan: ClusterPlan, dir: string, facilities: LabFacilities) {
    const apiAddress = facilities.network?.addressOf(plan.slot) ?? '127.0.0.1';
    this.name = plan.name;
    this.podCidr = plan.podCidr;
    this.serviceCidr = plan.serviceCidr;
    this.server = `https://${apiAddress}:${plan.apiPort}`;
    this.#context = {
      ...facilities,
      plan,
      dir,
      apiAddress,
      credentials: new Credentials(join(dir, 'credentials')),
      systemKubeconfigPath: kubeconfigPathOf(dir, 'system'),
    };
    this.#controlPlane = new ControlPlane(this.#context, args => this.kubectl(args));
    this.nodes = facilities.network ? plan.nodes.map(node => this.#newNode(node)) : [];
  }

  /** Of its control plane, if not the usual one. */
  get version(): string | undefined {
    return this.#context.plan.version;
  }

  /** Signs in as `admin`, who may do anything. */
  get connection(): KubeConnection {
    return this.connectionOf('admin');
  }

  async auditLog(): Promise<unknown[]> {
    const lines = (await readFile(auditLogPath(this.#context), 'utf8')).split('\n');
    return lines.slice(0, -1).map(line => JSON.parse(line) as unknown);
  }

  get kubeconfigPath(): string {
    return kubeconfigPathOf(this.#context.dir, 'admin');
  }

  kubeconfig(user: Identity = 'admin'): string {
    return renderKubeconfig([{ name: this.name, connection: this.connectionOf(user) }]);
  }

  /** Runs beside the API server, so it also works during a partition. */
  async kubectl(args: string[], options: { input?: string; user?: LabUser } = {}): Promise<string> {
    const { dir } = this.#context;
    return run(this.#controlPlane.beside(['kubectl', ...args]), {
      input: options.input,
      env: {
        KUBECONFIG: kubeconfigPathOf(dir, options.user ?? 'admin'),
        KUBECACHEDIR: join(dir, 'kubectl-cache'),
      },
    });
  }

  /** Runs a script as its administrator would, from inside the cluster's network. */
  shell(script: string): Promise<string> {
    const env = { KUBECONFIG: this.kubeconfigPath, HOME: this.#context.dir, no_proxy: '*' };
    return run(this.#controlPlane.beside(['sh', '-e']), { input: script, env });
  }

  /** Like NAT: the cluster can dial the host, and the host cannot dial the cluster. */
  async blockHost(): Promise<void> {
    const rule = [
      'INPUT',
      '-s',
      this.#network().hostAddress,
      '-m',
      'conntrack',
      '--ctstate',
      'NEW',
      '-j',
      'DROP',
    ];
    const command = ['iptables', '-I', ...rule];
    await run(this.#controlPlane.beside(command));
    for (const node of this.nodes) await this.exec(node.name, command);
  }

  node(name: string): LabNode {
    const node = this.nodes.find(candidate => candidate.name === name);
    if (node) return node;
    const known = this.nodes.map(candidate => candidate.name).join(', ') || 'none';
    throw new Error(`${this.name} has no node ${name}. Its nodes: ${known}`);
  }

  /** Runs a command as root on a node, and gives its standard output. */
  async exec(node: string, command: string[]): Promise<string> {
    return run(this.node(node).enter(command));
  }

  /** A power cut: the disk stays, and all else is lost without a goodbye. */
  async stopNode(name: string): Promise<void> {
    await this.node(name).stop();
  }

  async startNode(name: string): Promise<void> {
    await this.node(name).start(args => this.kubectl(args));
  }

  /** Cuts the cluster off from the other clusters and the host. Inside, it goes on working. */
  async partition(): Promise<void> {
    await this.#network().isolate(this.#slots());
  }

  async heal(): Promise<void> {
    await this.#network().rejoin(this.#slots());
  }

  stopApi(): Promise<void> {
    return this.#controlPlane.stopApi();
  }

  withoutControllers(work: () => Promise<void>): Promise<void> {
    return this.#controlPlane.withoutControllers(work);
  }

  startApi(): Promise<void> {
    return this.#controlPlane.startApi();
  }

  async start(): Promise<void> {
    const { plan, dir, credentials, apiAddress } = this.#context;
    await credentials.ensure([apiAddress, addressAt(plan.serviceCidr, 1)]);
    for (const identity of ['system', ...LAB_USERS] as const) {
      await writeFile(kubeconfigPathOf(dir, identity), this.kubeconfig(identity), { mode: 0o600 });
    }
    await this.#controlPlane.start();
    await this.#startNodes(this.nodes);
  }

  async setVersion(version: string | undefined): Promise<void> {
    if (version === this.version) return;
    await this.#controlPlane.stopKubernetes();
    this.#context.plan.version = version;
    await this.#controlPlane.startKubernetes();
  }

  async addNode(plan: NodePlan): Promise<void> {
    const node = this.#newNode(plan);
    const peers = this.nodes;
    this.#context.plan.nodes.push(plan);
    this.nodes = [...peers, node];
    for (const peer of peers) await peer.route('replace', node);
    await this.#controlPlane.startKubernetes();
    await this.#startNodes([node]);
  }

  /** Drains it first, for as long as its pods and their budgets allow within a minute. */
  async removeNode(name: string): Promise<void> {
    const node = this.node(name);
    const drain = ['drain', name, '--ignore-daemonsets', '--delete-emptydir-data', '--force'];
    await this.kubectl([...drain, `--timeout=${this.nodes.length > 1 ? 60 : 1}s`]).catch(() => '');
    await node.destroy();
    await this.kubectl(['delete', 'node', name, '--ignore-not-found']);
    const { plan } = this.#context;
    plan.nodes = plan.nodes.filter(each => each.name !== name);
    this.nodes = this.nodes.filter(each => each !== node);
    for (const peer of this.nodes) await peer.route('delete', node);
  }

  async #startNodes(nodes: readonly LabNode[]): Promise<void> {
    const { plan, images } = this.#context;
    const kube = new KubeClient(this.connectionOf('system'));
    try {
      const network = podNetworks[plan.network];
      const definitions = (await network.definitions?.()) ?? [];
      for (const object of definitions) await createOnce(kube, object);
      if (definitions.length)
        await waitFor('the CRDs', () =>
          this.kubectl(['wait', '--for=condition=Established', 'crds', '--all']),
        );
      const objects = [
        kubeProxyConfigMap(plan),
        ...nodes.map(node => nodeObject(node, network)),
        ...(network.objects?.(plan) ?? []),
      ];
      for (const object of objects) await createOnce(kube, object);
      if (!images || nodes.length === 0) return;
      await createOnce(kube, coreDnsConfigMap);
      for (const object of coreDnsObjects(plan, images.coredns.name)) {
        await kube.apply<KubeObject>(object, 'atoll-lab');
      }
    } finally {
      kube.close();
    }
    await Promise.all(nodes.map(node => this.startNode(node.name)));
    await Promise.all(nodes.map(node => node.waitForDns()));
  }

  async stop(): Promise<void> {
    await Promise.all(this.nodes.map(node => node.stop()));
    await this.#controlPlane.stop();
    await this.#context.network?.rejoin(this.#slots());
  }

  connectionOf(identity: Identity): KubeConnection {
    const { credentials } = this.#context;
    return { server: this.server, ca: credentials.ca, token: credentials.token(identity) };
  }

  #newNode(plan: NodePlan): LabNode {
    const { network, images, unpacked } = this.#context;
    if (!network || !images || !unpacked)
      throw new Error('Nodes need the full lab, which needs root');
    return new LabNode(plan, { ...this.#context, network, images, unpacked });
  }

  /** Gives one of its nodes another address, at which every machine of the lab can reach it. */
  async addAddress(node: string, address: string): Promise<void> {
    await this.exec(node, ['ip', 'address', 'add', `${address}/32`, 'dev', 'eth0']);
    await this.#network().routeTo(address);
  }

  #network(): LabNetwork {
    if (!this.#context.network) throw new Error('A partition needs the full lab, which needs root');
    return this.#context.network;
  }

  #slots(): number[] {
    const { plan } = this.#context;
    return [plan, ...plan.nodes].map(machine => machine.slot);
  }
}

function kubeconfigPathOf(dir: string, identity: Identity): string {
  return join(dir, `${identity}.kubeconfig`);
}

/** Leaves an existing object as others have edited it. */
async function createOnce(kube: KubeClient, object: KubeObject): Promise<void> {
  await kube.create(object).catch((error: unknown) => {
    if (!isKubeError(error, 409)) throw error;
  });
}
