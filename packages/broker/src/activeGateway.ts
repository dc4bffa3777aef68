import { GatewaySpec } from './records';

/** The gateway with the highest term. A dead one may still claim an older term. */
export function activeGateway(gateways: GatewaySpec[], cluster: string): GatewaySpec | undefined {
  return gateways
    .filter(gateway => gateway.cluster === cluster && gateway.term !== undefined)
    .toSorted((a, b) => (b.term ?? 0) - (a.term ?? 0))[0];
}
