import { Connection } from '@atoll/broker';
import { isUsable } from '../../probes/chooseLeader';
import { Traffic } from '../cables/Cable';
import { Peer } from '../planTunnels';
import { Path } from './Paths';

export function describeConnections(
  paths: Path[],
  trafficOf: (peer: Peer) => Traffic | undefined,
  hasPublicAddress: boolean,
): Connection[] {
  return paths.map(({ cluster, peers, leader, liveness, relay }) => {
    const sum = (field: 'sentBytes' | 'receivedBytes') =>
      peers.reduce((total, peer) => total + (trafficOf(peer)?.[field] ?? 0), 0);
    const base = { cluster, sentBytes: sum('sentBytes'), receivedBytes: sum('receivedBytes') };
    if (!leader || !liveness) return { ...base, state: 'NoGateway' };

    const { endpoint, lastHandshake } = trafficOf(leader) ?? {};
    const known = { ...base, gateway: leader.node, endpoint, lastHandshake };
    if (!isUsable(liveness)) {
      return {
        ...known,
        state: hasPublicAddress && leader.publicAddress ? 'BothBehindNat' : 'Down',
      };
    }
    if (!liveness.isConfirmed) return { ...known, state: 'Connecting' };
    const { roundTripMs, lossPercent, mtu } = liveness;
    return {
      ...known,
      state: 'Connected',
      relay:
        relay && paths.find(path => path.peers.some(each => each.probeAddress === relay))?.cluster,
      roundTripMs: roundTripMs && Number(roundTripMs.toFixed(2)),
      lossPercent: Number(lossPercent.toFixed(1)),
      mtu,
    };
  });
}
