import { join } from 'node:path';
import { addressAt } from '@atoll/broker';
import { run } from '../processes/run';
import { Supervisor } from '../processes/Supervisor';
import { waitFor } from '../processes/waitFor';
import { isFree, Link } from './chooseLink';
import { Machine } from './Machine';

const HOST = 1;
const DEAD_END = 2;
const MAIN_BRIDGE = 'lab';

/**
 * A switch in a namespace of its own. Every machine's default route ends there, and it forwards
 * only to nodes that have an address in another subnet. A machine is known by its slot, which is the last octet of its address.
 */
export class LabNetwork {
  readonly #islands = new Set<string>();
  readonly #bridgeOfSlot = new Map<number, string>();
  readonly #plugged = new Set<number>();

  static async open(link: Link, supervisor: Supervisor, labDir: string): Promise<LabNetwork> {
    // The kernel takes a moment to remove the link of a lab that has just crashed.
    await waitFor(
      `the lab's subnet ${link.subnet} to be free; stop what uses it, or start anew with --reset`,
      () => isFree(link),
      { timeoutMs: 15_000 },
    );
    const labSwitch = await Machine.start(supervisor, join(labDir, 'switch.log'));
    const network = new LabNetwork(link, supervisor, labSwitch);
    await network.#connectHost();
    return network;
  }

  private constructor(
    readonly link: Link,
    private readonly supervisor: Supervisor,
    private readonly labSwitch: Machine,
  ) {}

  get hostAddress(): string {
    return this.addressOf(HOST);
  }

  addressOf(slot: number): string {
    return addressAt(this.link.subnet, slot);
  }

  async startMachine(slot: number, logPath: string): Promise<Machine> {
    const machine = await Machine.start(this.supervisor, logPath);
    // A fixed hardware address keeps the neighbours' ARP entries true across a power cut.
    const hardwareAddress = `02:a7:00:00:00:${slot.toString(16).padStart(2, '0')}`;
    const peer = ['peer', 'name', 'eth0', 'address', hardwareAddress, 'netns', `${machine.pid}`];
    await this.#ip('link', 'add', portOf(slot), 'type', 'veth', ...peer);
    this.#plugged.add(slot);
    await this.#attach(slot);
    await machine.runAll([
      ['ip', 'address', 'add', `${this.addressOf(slot)}/24`, 'dev', 'eth0'],
      ['ip', 'link', 'set', 'eth0', 'up'],
      ['ip', 'route', 'add', 'default', 'via', this.addressOf(DEAD_END)],
    ]);
    return machine;
  }

  /** Lets the other machines reach a node at an address outside the lab's subnet. */
  async routeTo(address: string): Promise<void> {
    await this.#ip('route', 'replace', address, 'dev', MAIN_BRIDGE);
  }

  /** The command, run where it sees all that the switch carries. */
  onSwitch(command: string[]): string[] {
    return this.labSwitch.enterNetwork(command);
  }

  /** Comes before a power cut, or the kernel would send resets for the dying connections. */
  async unplug(slot: number): Promise<void> {
    if (this.#plugged.delete(slot)) await this.#ip('link', 'delete', portOf(slot));
  }

  /** Leaves these machines with each other alone, also when one of them starts again. */
  async isolate(slots: number[]): Promise<void> {
    const island = `island${slots[0]}`;
    if (!this.#islands.has(island)) {
      await this.#ip('link', 'add', island, 'up', 'type', 'bridge');
      this.#islands.add(island);
    }
    await this.#move(slots, island);
  }

  rejoin(slots: number[]): Promise<void> {
    return this.#move(slots, MAIN_BRIDGE);
  }

  /** Deletes the host's link now, where the kernel would do so a little later. */
  async close(): Promise<void> {
    await this.#ip('link', 'delete', portOf(HOST));
  }

  async #connectHost(): Promise<void> {
    const { name } = this.link;
    const settings = ['all', 'default'].map(each => `net.ipv4.conf.${each}.send_redirects=0`);
    await this.labSwitch.run(['sysctl', '-w', 'net.ipv4.ip_forward=1', ...settings]);
    await this.#ip('route', 'add', 'blackhole', 'default');
    await this.#ip('link', 'add', MAIN_BRIDGE, 'address', '02:a7:00:00:00:02', 'type', 'bridge');
    await this.#ip('address', 'add', `${this.addressOf(DEAD_END)}/24`, 'dev', MAIN_BRIDGE);
    await this.#ip('link', 'set', MAIN_BRIDGE, 'up');

    const peer = ['peer', 'name', portOf(HOST), 'netns', `${this.labSwitch.pid}`];
    await run(['ip', 'link', 'add', name, 'type', 'veth', ...peer]);
    const sealed = [`net.ipv4.conf.${name}.forwarding=0`, `net.ipv6.conf.${name}.disable_ipv6=1`];
    await run(['sysctl', '--ignore', '-w', ...sealed]);
    await run(['ip', 'address', 'add', `${this.hostAddress}/24`, 'dev', name]);
    await run(['ip', 'link', 'set', name, 'up']);
    await this.#attach(HOST);
  }

  async #move(slots: number[], bridge: string): Promise<void> {
    for (const slot of slots) {
      this.#bridgeOfSlot.set(slot, bridge);
      if (this.#plugged.has(slot)) await this.#attach(slot);
    }
  }

  async #attach(slot: number): Promise<void> {
    const bridge = this.#bridgeOfSlot.get(slot) ?? MAIN_BRIDGE;
    await this.#ip('link', 'set', portOf(slot), 'master', bridge, 'up');
  }

  async #ip(...args: string[]): Promise<void> {
    await run(this.labSwitch.enterNetwork(['ip', ...args]));
  }
}

function portOf(slot: number): string {
  return `port${slot}`;
}
