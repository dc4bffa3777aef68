import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { untilReady, waitFor } from '../lab';
import { benchedMesh } from './benchedMesh';

const RUNS = 3;

export async function benchRotation(lab, portal) {
  const mesh = await benchedMesh(lab, portal);
  const set = { name: 'lab' };
  const keys = () =>
    lab
      .cluster('global')
      .kubectl(['get', 'meshgateways', '-A', '-ojsonpath={..publicKey} {..ipsecKey}'])
      .then(text => text.match(/\S+/g));
  const figures = {};
  for (const cable of ['ipsec', 'wireguard']) {
    await mesh.changeSet({ cable });
    await mesh.untilOnCable(cable);
    const gaps = [];
    for (let run = 0; run < RUNS; run++) {
      const [old, { ip }] = [await keys(), await mesh.farPod()];
      const { gapMs } = await mesh.podOn('east-worker-1').during(ip, async () => {
        await mesh.hub.act(clusterSetKind, set, 'rotate-keys');
        await waitFor('new keys', async () => (await keys()).every(key => !old.includes(key)));
        await mesh.untilWarm();
        await untilReady(mesh.hub, clusterSetKind, set);
      });
      gaps.push(gapMs);
    }
    figures[`New keys on all gateways on ${cable}, gap`] = gaps;
  }
  return figures;
}
