import { routedAddress } from '@atoll/broker';
import { multiClusterTypes } from '@atoll/kube';
import { echoService } from '../e2e/mesh/openMesh';
import { waitFor } from '../lab';
import { handMadePath } from './handMadePath';
import { IPERF_PORT, megabits } from './megabits';
import { benchedMesh } from './benchedMesh';
import { percentile } from './summarize';

const ROUNDS = 21;
// The 6th and the 16th of 21 sorted samples hold their median with a confidence of 97%.
const INTERVAL = [5, 15];

/** From a pod on `east`'s worker to one on `west`'s active gateway, in turns with the hand-made path. */
export const benchThroughput = cable => async (lab, portal) => {
  const mesh = await benchedMesh(lab, portal);
  const { east, west } = mesh;
  const worker = mesh.podOn('east-worker-1');

  async function compare(addressOf = ip => ip) {
    await mesh.untilWarm();
    const [byAtoll, byHand] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const server = await mesh.podOn(await mesh.active(west)).untilReady();
      await waitFor('the way', () => worker.seenBy(addressOf(server.ip)));
      byAtoll.push(await megabits(worker, addressOf(server.ip)));
      const undo = await handMadePath(
        east,
        worker.node,
        await mesh.active(east),
        west,
        server.node,
        cable,
      );
      byHand.push(await megabits(worker, server.ip));
      await undo();
    }
    const [atoll, hand] = [byAtoll, byHand].map(each => percentile(each, 0.5));
    // The machine's speed drifts, so each run is compared with its neighbour.
    const shares = byAtoll
      .map((each, round) => Math.round((100 * each) / byHand[round]))
      .sort((a, b) => a - b);
    const interval = INTERVAL.map(at => shares[at]).join(' to ');
    const spread = each => `${Math.round(Math.min(...each))} to ${Math.round(Math.max(...each))}`;
    return `${percentile(shares, 0.5)}% (${interval}): ${Math.round(atoll)} Mbit/s (${spread(byAtoll)}) beside ${Math.round(hand)} (${spread(byHand)}) by hand`;
  }

  await mesh.replaceSet({ clusters: ['east', 'west'], cable });
  const figures = { flat: await compare() };
  const metadata = { namespace: 'wires', name: 'iperf' };
  const serviceExport = JSON.stringify({ ...multiClusterTypes.serviceExport, metadata });
  await west.kubectl(['apply', '-f-'], {
    input: echoService('iperf', { ports: [{ port: IPERF_PORT }] }) + serviceExport,
  });
  await mesh.changeSet({ network: 'exports-only' });
  await waitFor('the firewall', async () =>
    west.exec(await mesh.active(west), ['nft', 'list', 'table', 'ip', 'atoll-exports']),
  );
  figures['exports-only'] = await compare();

  const { status } = await mesh.replaceSet({ clusters: ['east', 'west'], globalnet: true, cable });
  figures.Globalnet = await compare(ip =>
    routedAddress(
      status.ranges.find(each => each.cluster === 'west'),
      ip,
    ),
  );
  return figures;
};
