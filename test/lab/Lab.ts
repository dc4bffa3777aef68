import { writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { LabFacilities } from './clusters/ClusterContext';
import { LabCluster } from './clusters/LabCluster';
import { renderKubeconfig } from './clusters/renderKubeconfig';
import { startEngines } from './engines/startEngines';
import { buildLabImages, imageCacheDir } from './images/buildLabImages';
import { labMode, LabMode } from './labMode';
import { chooseLink } from './network/chooseLink';
import { freePort } from './network/freePort';
import { LabNetwork } from './network/LabNetwork';
import { checkHost } from './nodes/checkHost';
import { UnpackedImages } from './nodes/UnpackedImages';
import { Supervisor } from './processes/Supervisor';
import { cleanUpLab } from './state/cleanUpLab';
import { ClusterPlan, LabState, readLabState, writeLabState } from './state/LabState';
import { lockLab } from './state/lockLab';
import { ClusterSpec, NodeSpec, planCluster, planNode } from './state/planCluster';

export interface LabOptions {
  /** Holds all state. A lab that is opened again in it starts its clusters as they were. */
  dir: string;
  mode?: LabMode;
  log?: (message: string) => void;
  /** Gives up an `open` that is under way. */
  signal?: AbortSignal;
}

/** Real Kubernetes clusters on this machine. */
export class Lab {
  readonly kubeconfigPath: string;
  readonly facilities: LabFacilities;
  readonly #running = new Map<string, LabCluster>();
  readonly #starts = new Map<string, Promise<LabCluster>>();
  #stopEngines?: () => Promise<void>;
  #closing?: Promise<void>;

  static async open(options: LabOptions): Promise<Lab> {
    const { mode = labMode(), log = () => {}, signal } = options;
    if (mode === 'none') throw new Error('The lab needs Linux on x86-64');
    if (mode === 'full' && process.getuid?.() !== 0) throw new Error('The full lab needs root');
    const dir = resolve(options.dir);
    const unlock = await lockLab(dir);
    let lab: Lab | undefined;
    const abort = () => void lab?.close();
    signal?.addEventListener('abort', abort);
    try {
      if (await cleanUpLab(dir)) log('Cleaned up after a run that did not stop properly');
      const state = readLabState(dir) ?? { mode, clusters: [] };
      if (state.mode !== mode) {
        throw new Error(`${dir} holds a lab in mode ${state.mode}. Start anew with --reset.`);
      }
      lab = new Lab(dir, state, log, unlock);
      await lab.#start(signal);
      return lab;
    } catch (error) {
      await lab?.close();
      unlock();
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  private constructor(
    readonly dir: string,
    private readonly state: LabState,
    private readonly log: (message: string) => void,
    private readonly unlock: () => void,
  ) {
    this.kubeconfigPath = join(dir, 'kubeconfig');
    this.facilities = { supervisor: new Supervisor(dir) };
  }

  get mode(): LabMode {
    return this.state.mode;
  }

  /** It is on every node. A lab without nodes builds none, and gives a name that nothing pulls. */
  get agentImage(): string {
    return this.facilities.images?.agent.name ?? 'atoll.local/agent:unbuilt';
  }

  /** Where nodes and pods reach a server on the host. */
  get hostAddress(): string {
    return this.facilities.network?.hostAddress ?? '127.0.0.1';
  }

  get clusters(): LabCluster[] {
    return this.state.clusters.flatMap(({ name }) => this.#running.get(name) ?? []);
  }

  cluster(name: string): LabCluster {
    const cluster = this.#running.get(name);
    if (cluster) return cluster;
    const known = this.clusters.map(other => other.name).join(', ') || 'none';
    throw new Error(`The lab has no cluster ${name}. Its clusters: ${known}`);
  }

  /** Resolves when the cluster is usable. One that exists with the same settings is returned. */
  async addCluster(spec: ClusterSpec): Promise<LabCluster> {
    const apiPort = this.mode === 'full' ? 6443 : await freePort();
    if (this.#closing) throw new Error('The lab is closed');
    const plan = planCluster(spec, this.state, apiPort);
    const known = this.#starts.get(plan.name);
    if (known) return known;

    this.state.clusters.push(plan);
    this.#save();
    try {
      return await this.#startCluster(plan);
    } catch (error) {
      if (!this.#closing) await this.#forget(plan.name);
      throw error;
    }
  }

  /** Stops the cluster and deletes its data. */
  async removeCluster(name: string): Promise<void> {
    const cluster = this.cluster(name);
    this.#running.delete(name);
    await cluster.stop();
    await this.#forget(name);
  }

  async addNode(cluster: string, spec: NodeSpec): Promise<void> {
    await this.#change(cluster, (running, plan) =>
      running.addNode(planNode(spec, plan, this.state)),
    );
  }

  async removeNode(cluster: string, node: string): Promise<void> {
    await this.#change(cluster, running => running.removeNode(node));
  }

  /** Starts its control plane again in that version, on the same data. */
  async setVersion(cluster: string, version: string | undefined): Promise<void> {
    await this.#change(cluster, running => running.setVersion(version));
  }

  /** Runs the stand-ins for Cluster API and Kamaji on `global`, which make clusters of this lab. */
  async startEngines(): Promise<void> {
    this.#stopEngines ??= await startEngines(this, 'global');
  }

  /** Waits for the work that they have begun. */
  async stopEngines(): Promise<void> {
    const stop = this.#stopEngines;
    this.#stopEngines = undefined;
    await stop?.();
  }

  /** Stops everything, and keeps the data. */
  close(): Promise<void> {
    return (this.#closing ??= this.#stop());
  }

  async #start(signal?: AbortSignal): Promise<void> {
    if (this.mode === 'full') {
      const images = await buildLabImages(this.log, signal);
      await checkHost([this.dir, imageCacheDir(), process.execPath]);
      this.state.link ??= await chooseLink(this.dir);
      const { supervisor } = this.facilities;
      const unpacked = new UnpackedImages(
        join(this.dir, 'images'),
        Object.values(images),
        supervisor,
      );
      Object.assign(this.facilities, { images, unpacked });
      this.facilities.network = await LabNetwork.open(this.state.link, supervisor, this.dir);
    }
    signal?.throwIfAborted();
    this.#save();
    await Promise.all(this.state.clusters.map(plan => this.#startCluster(plan)));
  }

  #startCluster(plan: ClusterPlan): Promise<LabCluster> {
    const cluster = new LabCluster(plan, this.#dirOf(plan.name), this.facilities);
    const startedAt = Date.now();
    this.log(`Starting the cluster ${plan.name}`);
    const start = cluster.start().then(
      () => {
        this.#running.set(plan.name, cluster);
        this.#save();
        this.log(`${plan.name} is up after ${Math.round((Date.now() - startedAt) / 1000)} s`);
        return cluster;
      },
      async (error: unknown) => {
        if (!this.#closing) await cluster.stop();
        throw error;
      },
    );
    this.#starts.set(plan.name, start);
    return start;
  }

  async #change(name: string, change: (cluster: LabCluster, plan: ClusterPlan) => Promise<void>) {
    const cluster = this.cluster(name);
    const plan = this.state.clusters.find(each => each.name === name);
    if (!plan || this.#closing) throw new Error('The lab is closed');
    await change(cluster, plan).finally(() => this.#save());
  }

  async #forget(name: string): Promise<void> {
    await rm(this.#dirOf(name), { recursive: true, force: true, maxRetries: 3 });
    this.state.clusters = this.state.clusters.filter(plan => plan.name !== name);
    this.#starts.delete(name);
    this.#save();
  }

  async #stop(): Promise<void> {
    const engines = this.stopEngines();
    try {
      await this.facilities.network?.close();
    } finally {
      await this.facilities.supervisor.close();
      await Promise.allSettled([engines, ...this.#starts.values()]);
      await cleanUpLab(this.dir).finally(this.unlock);
    }
  }

  #save(): void {
    writeLabState(this.dir, this.state);
    writeFileSync(this.kubeconfigPath, renderKubeconfig(this.clusters), { mode: 0o600 });
  }

  #dirOf(cluster: string): string {
    return join(this.dir, 'clusters', cluster);
  }
}
