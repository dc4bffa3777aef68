import { join } from 'node:path';
import { freePort } from '../network/freePort';
import { Machine } from '../network/Machine';
import { Daemon, DIES_WITH_PARENT } from '../processes/Daemon';
import { ClusterContext } from './ClusterContext';
import { controlPlaneCommands, EtcdPorts } from './controlPlaneCommands';

type Commands = ReturnType<typeof controlPlaneCommands>;
type Component = keyof Commands;

export type Kubectl = (args: string[]) => Promise<string>;

/** Runs on a machine of its own in the full lab, and on loopback otherwise. */
export class ControlPlane {
  readonly #daemons = new Map<Component, Daemon>();
  #machine?: Machine;
  #ports?: EtcdPorts;

  constructor(
    private readonly context: ClusterContext,
    private readonly kubectl: Kubectl,
  ) {}

  async start(): Promise<void> {
    const { plan, network } = this.context;
    this.#machine = await network?.startMachine(plan.slot, this.#logPath('machine'));
    this.#ports = { client: await freePort(), peer: await freePort() };

    const etcd = this.#run('etcd');
    await etcd.until(`etcd of ${plan.name}`, () => etcd.output().includes('ready to serve'));
    await this.startKubernetes();
  }

  /** Starts those that do not run, in the plan's version. */
  async startKubernetes(): Promise<void> {
    const { plan } = this.context;
    await this.startApi();
    if (plan.nodes.length > 0) this.#run('kube-scheduler');
    await this.#run('kube-controller-manager').until(`the controllers of ${plan.name}`, () =>
      this.kubectl(['get', '--raw=/api/v1/namespaces/default/serviceaccounts/default']),
    );
  }

  async stopKubernetes(): Promise<void> {
    const daemons = [...this.#daemons].filter(([component]) => component !== 'etcd');
    await Promise.all(daemons.map(([, daemon]) => daemon.stop()));
  }

  async startApi(): Promise<void> {
    const server = this.#run('kube-apiserver');
    await server.until(
      `the API server of ${this.context.plan.name}`,
      () => server.output().includes('Serving securely') && this.kubectl(['get', '--raw=/readyz']),
    );
  }

  async stopApi(): Promise<void> {
    await this.#daemons.get('kube-apiserver')?.stop();
  }

  /** Runs `work` while the controller manager is frozen. */
  async withoutControllers(work: () => Promise<void>): Promise<void> {
    const pid = this.#daemons.get('kube-controller-manager')?.pid;
    if (!pid) throw new Error(`${this.context.plan.name} has no controller manager`);
    process.kill(pid, 'SIGSTOP');
    await work().finally(() => process.kill(pid, 'SIGCONT'));
  }

  /** The command line that runs `command` where the API server is always in reach. */
  beside(command: string[]): string[] {
    return this.#machine?.enterNetwork(command) ?? command;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#daemons.values()].map(daemon => daemon.stop()));
    await this.context.network?.unplug(this.context.plan.slot);
    await this.#machine?.powerOff();
  }

  #run(component: Component): Daemon {
    const running = this.#daemons.get(component);
    if (running?.pid) return running;
    if (!this.#ports) throw new Error(`${this.context.plan.name} has not been started`);
    const daemon = this.context.supervisor.start({
      command: this.beside([
        ...DIES_WITH_PARENT,
        // A lab is short of cores before it is short of memory.
        ...['env', 'GOGC=300'],
        ...controlPlaneCommands(this.context, this.#ports)[component],
      ]),
      logPath: this.#logPath(component),
    });
    this.#daemons.set(component, daemon);
    return daemon;
  }

  #logPath(name: string): string {
    return join(this.context.dir, 'logs', `${name}.log`);
  }
}
