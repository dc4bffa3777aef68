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
  #wasOpen = false;

  /** The routing rules know the probes by the node's address. */
  constructor(localAddress: string, log: { info(message: string): void }) {
    const onChange = () => {
      if (this.isOpen === this.#wasOpen) return;
      this.#wasOpen = this.isOpen;
      log.info(`Probes of other clusters get ${this.isOpen ? 'answers' : 'no answer'}`);
    };
    // A flow keeps its first source translation, and a gateway's own probes need another after a handover.
    this.#prober = new Prober(onChange, { localAddress, roundMs: ROUND_MS, changesPort: true });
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
