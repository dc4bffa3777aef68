import { LocalState } from '@atoll/broker';
import { Prober } from '../probes/Prober';

const ROUND_MS = 1_000;

/**
 * Proves the node's way through the mesh. Its probes go as pods' packets do: through the node's
 * forwarding and firewall, over VXLAN to the active gateway, through that one's firewall and tunnel
 * to another member, and back.
 */
export class PathCheck {
  readonly #prober: Prober;
  #keys: string[] = [];

  /** The routing rules know the probes by the node's address. */
  constructor(localAddress: string) {
    this.#prober = new Prober(() => {}, { localAddress, roundMs: ROUND_MS });
  }

  get isOpen(): boolean {
    return this.#keys.some(key => this.#prober.of(key).isConfirmed);
  }

  /** Not before the routes are in place, or the probes would leave by the default route. */
  setBeacons(beacons: LocalState['beacons'] = []): void {
    const targets = beacons.map(each => ({ ...each, key: `${each.node} ${each.address}` }));
    this.#keys = targets.map(each => each.key);
    this.#prober.setTargets(targets);
  }

  stop(): void {
    this.#prober.stop();
  }
}
