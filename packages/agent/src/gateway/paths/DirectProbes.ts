import { GatewaySpec } from '@atoll/broker';
import { PORTS } from '../../kernel/layout';
import { IS_PROBE } from '../../probes/messages';
import { Prober } from '../../probes/Prober';
import { ProbeResponder } from '../../probes/ProbeResponder';
import { splitEndpoint } from '../cables/Cable';

const ROUND_MS = 1_000;
const MOST_A_SECOND = 400;
// Anyone may be asking, so the answer tells nothing.
const NO_CLAIM = { term: 0, holdsLease: false, ready: false, willing: false, reach: 0 };

export type GatewayName = Pick<GatewaySpec, 'cluster' | 'node'>;

// Two sites from one template have a node of the same name at the same private address.
const nameOf = ({ cluster, node }: GatewayName) => `${cluster}.${node}`;

/**
 * For the gateway's nftables table. Probes that come to the cable's port are passed on after the node's
 * firewall and kube-proxy have seen them, and the answers leave from that port before those see them.
 *
 * @param from A match for who may ask.
 */
export const directProbeRules = (port: number, from: string) => `
    chain direct-probes {
      type filter hook input priority 200;
      udp dport ${PORTS.directProbes} drop
      udp dport ${port} ${IS_PROBE} ${from} limit rate ${MOST_A_SECOND}/second burst ${MOST_A_SECOND} packets udp dport set ${PORTS.directProbes}
    }
    chain direct-answers {
      type filter hook output priority raw;
      udp sport ${PORTS.directProbes} udp sport set ${port}
    }`;

/** Finds out whether a better way to a peer has opened, without touching the tunnel that works. */
export class DirectProbes {
  readonly #prober: Prober;
  readonly #responder: ProbeResponder;

  constructor(own: GatewayName, hooks: { onChange: () => void; onError: (error: Error) => void }) {
    this.#prober = new Prober(hooks.onChange, { roundMs: ROUND_MS });
    this.#responder = new ProbeResponder(NO_CLAIM, {
      node: nameOf(own),
      port: PORTS.directProbes,
      onError: hooks.onError,
    });
  }

  setTargets(targets: { peer: GatewayName; endpoint: string }[]): void {
    this.#prober.setTargets(
      targets.map(({ peer, endpoint }) => ({
        key: `${nameOf(peer)} ${endpoint}`,
        node: nameOf(peer),
        ...splitEndpoint(endpoint),
      })),
    );
  }

  answers(peer: GatewayName, endpoint?: string): boolean {
    return this.#prober.of(`${nameOf(peer)} ${endpoint}`).isAnswering;
  }

  stop(): void {
    this.#prober.stop();
    this.#responder.stop();
  }
}
