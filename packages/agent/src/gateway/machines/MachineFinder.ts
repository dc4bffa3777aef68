import { isSame } from '@atoll/kube';
import { CABLE_DEVICES, NFT_TABLES } from '../../kernel/layout';
import { anyDevice } from '../../kernel/nft';
import { addressSet, NftTable } from '../../kernel/NftTable';
import { PodWatch } from '../../routeAgent/pods/PodWatch';
import { MemberContext, NodeContext } from '../../runtime/Agent';
import { Outcome, Routine } from '../../runtime/Routine';
import { MeshWatch } from '../MeshWatch';
import { machinesOf } from '../planTunnels';
import { judgeMachines, NO_MEMORY } from './judgeMachines';

const INTERVAL_MS = 1_000;

/** It comes before the firewall. A machine's calls reach it in mid-stream, or as answers. */
const watchRules = (podCidrs: string[]) => `
  ${addressSet('subnets', podCidrs)}
  set called { type ipv4_addr; flags dynamic, timeout; timeout 3s; size 65535; }
  chain note {
    type filter hook prerouting priority -145;
    iifname ${anyDevice(CABLE_DEVICES)} ct state new,invalid ip daddr @subnets update @called { ip daddr }
  }`;

/**
 * Where pods share a subnet, other members send all of it into the tunnel, so that no packet for a
 * new pod travels in clear. This finds the databases and load balancers that they called there
 * before, so that they go on doing so outside the tunnel.
 */
export class MachineFinder {
  readonly #table = new NftTable(NFT_TABLES.machines);
  readonly #routine: Routine;
  #pods?: PodWatch;
  #memory?: typeof NO_MEMORY;
  #mayHaveTable = true;

  constructor(
    private readonly context: MemberContext & NodeContext,
    private readonly mesh: MeshWatch,
    private readonly onChange: () => void,
  ) {
    this.#routine = new Routine('Machines', context.log, () => this.#sync());
    this.#routine.wake();
  }

  get problem(): string | undefined {
    return this.#pods?.problem ?? this.#routine.problem;
  }

  get machines(): string[] | undefined {
    const machines = this.#memory?.machines ?? this.#published();
    return machines.length ? machines : undefined;
  }

  async stop(): Promise<void> {
    await this.#routine.stop();
    this.#pods?.stop();
  }

  #published(): string[] {
    return machinesOf(this.context.cluster, this.mesh.view?.gateways ?? []);
  }

  async #sync(): Promise<Outcome> {
    const { cluster, local } = this.context;
    const self = this.mesh.view?.members.find(each => each.cluster === cluster);
    const before = this.machines;
    if (self && !this.mesh.nodes.isPaused) {
      // With Globalnet, nobody routes the subnet itself.
      if (self.hosts && !self.globalCidrs) {
        this.#pods ??= new PodWatch(local, () => {}, []);
        await this.#table.sync(watchRules(self.podCidrs));
        this.#mayHaveTable = true;
        this.#judge(this.#pods);
      } else {
        await this.#forget();
      }
    }
    if (!isSame(before, this.machines)) this.onChange();
    return { requeueAfterMs: INTERVAL_MS };
  }

  #judge(watch: PodWatch): void {
    const pods = watch.problem ? undefined : watch.read()?.pods;
    if (!pods) return;
    this.#memory = judgeMachines(this.#memory ?? NO_MEMORY, {
      pods: pods.map(pod => pod.address),
      called: this.#table.noted,
      published: this.#published(),
      now: performance.now(),
    });
  }

  async #forget(): Promise<void> {
    this.#pods?.stop();
    [this.#pods, this.#memory] = [undefined, NO_MEMORY];
    if (this.#mayHaveTable) await this.#table.remove();
    this.#mayHaveTable = false;
  }
}
