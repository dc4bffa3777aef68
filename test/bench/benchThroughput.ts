import { routedAddress } from '@atoll/broker';
import { demoOf } from '../e2e/demo/openDemo';
import { exportService } from '../e2e/demo/exportService';
import { echoService } from '../e2e/mesh/openMesh';
import { waitFor } from '../lab';
import { handMadePath } from './handMadePath';
import { IPERF_PORT, megabits } from './megabits';
import { sharedMesh } from './sharedMesh';
import { percentile } from './summarize';

const ROUNDS = 21;

/** From a pod on `east`'s worker to one on `west`'s active gateway, in turns with the hand-made path. */
export async function benchThroughput(lab, portal) {
  const mesh = await sharedMesh(lab, portal);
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
      );
      byHand.push(await megabits(worker, server.ip));
      await undo();
    }
    const [atoll, hand] = [byAtoll, byHand].map(each => percentile(each, 0.5));
    // The machine's speed drifts, so each run is compared with its neighbour.
    const share = percentile(
      byAtoll.map((each, round) => each / byHand[round]),
      0.5,
    );
    const spread = each => `${Math.round(Math.min(...each))} to ${Math.round(Math.max(...each))}`;
    return `${Math.round(100 * share)}%: ${Math.round(atoll)} Mbit/s (${spread(byAtoll)}) beside ${Math.round(hand)} (${spread(byHand)}) by hand`;
  }

  const figures = { flat: await compare() };
  await west.kubectl(['apply', '-f-'], {
    input: echoService('iperf', { ports: [{ port: IPERF_PORT }] }),
  });
  await exportService(demoOf(lab, portal), 'wires', {
    namespace: 'wires',
    service: 'iperf',
    clusters: ['west'],
  });
  await mesh.changeSet({ network: 'exports-only' });
  await waitFor('the firewall', async () =>
    west.exec(await mesh.active(west), ['nft', 'list', 'table', 'ip', 'atoll-exports']),
  );
  figures['exports-only'] = await compare();

  const { status } = await mesh.replaceSet({ clusters: ['east', 'west'], globalnet: true });
  figures.Globalnet = await compare(ip =>
    routedAddress(
      status.ranges.find(each => each.cluster === 'west'),
      ip,
    ),
  );
  return figures;
}
