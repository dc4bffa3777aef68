import { CABLES } from '../../../kernel/layout';
import { splitEndpoint } from '../Cable';

/** One end of a tunnel. Its address inside the tunnel is its IKE identity too. */
export interface End {
  inner: string;
  publicKey: string;
}

export interface Connection extends End {
  /** It follows from both ends, so a session under another name has an old key, or a former peer. */
  name: string;
  endpoint: string;
}

export const keyFileOf = ({ inner }: End) => `${inner}.pem`;

const proof = (end: End) => `{
      auth = pubkey
      id = ${end.inner}
      pubkeys = ${keyFileOf(end)}
    }`;

/**
 * A peer behind NAT may call from anywhere. IKE starts on the port of NAT traversal, and ESP always
 * goes inside UDP, so one open port is enough. The agent starts the sessions, and probes them.
 */
function connection(own: End, peer: Connection): string {
  const { address, port } = splitEndpoint(peer.endpoint);
  return `
  ${peer.name} {
    version = 2
    proposals = aes256gcm16-prfsha256-ecp256
    local_port = ${CABLES.ipsec.port}
    remote_addrs = ${address}, 0.0.0.0/0
    remote_port = ${port}
    encap = yes
    mobike = no
    unique = replace
    send_cert = never
    send_certreq = no
    local ${proof(own)}
    remote ${proof(peer)}
    children {
      ${peer.name} {
        mode = tunnel
        esp_proposals = aes256gcm16-ecp256
        local_ts = ${own.inner}/32
        remote_ts = ${peer.inner}/32
        replay_window = 1024
      }
    }
  }`;
}

export const swanctlConfig = (own: End, peers: Connection[]) => `
connections {${peers.map(peer => connection(own, peer)).join('')}
}
`;
