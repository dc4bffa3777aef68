import { CableName, GatewaySpec } from './records';

/** The cables that a gateway runs. The first is the one that it wants. */
export const cablesOf = ({ cables, publicKey }: GatewaySpec): CableName[] =>
  cables ?? [publicKey ? 'wireguard' : 'vxlan'];
