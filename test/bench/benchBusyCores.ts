import { execa } from 'execa';
import { residentMemory } from './residentMemory';
import { benchedMesh } from './benchedMesh';
import { spoilNetwork } from './spoilNetwork';

const MINUTES = 10;
const SPINNERS = 20;

export async function benchBusyCores(lab, portal, spoilt) {
  const mesh = await benchedMesh(lab, portal);
  const clusters = [mesh.east, mesh.west];
  async function switches() {
    let count = 0;
    for (const cluster of clusters) {
      const kubectl = line => cluster.kubectl(`${line} -natoll-mesh`.split(' '));
      count += Number(await kubectl('get lease atoll-gateway -ojsonpath={.spec.leaseTransitions}'));
      const log = await kubectl('logs --tail=-1 -lapp.kubernetes.io/component=route-agent');
      count += log.split('Sending to the gateway').length;
    }
    return count;
  }

  async function restarts() {
    const counts = 'get pods -natoll-mesh -ojsonpath={..restartCount}'.split(' ');
    const lines = await Promise.all(clusters.map(cluster => cluster.kubectl(counts)));
    return lines.flatMap(line => line.split(' ')).reduce((sum, each) => sum + Number(each), 0);
  }

  // The scheduler may share the cores by session, and then loops in one session count as one.
  const spin = () =>
    execa('sh', ['-c', 'while :; do :; done'], {
      timeout: MINUTES * 60_000,
      reject: false,
      detached: true,
    });
  const undo = spoilt && (await spoilNetwork(mesh, spoilt));
  const [before, restartsBefore] = [await switches(), await restarts()];
  const target = await mesh.podOn(await mesh.standby(mesh.west)).untilReady();
  const { sent, lost, gapMs, gap } = await mesh
    .podOn('east-worker-1')
    .during(target.ip, () => Promise.all(Array.from({ length: SPINNERS }, spin)));
  const [{ roundTripMs }] = (await mesh.tunnels(mesh.east)).connections;
  const figures = {
    [`${MINUTES} minutes beside ${SPINNERS} busy loops`]: `${(await restarts()) - restartsBefore} restarts, ${(await switches()) - before} changes of gateway, ${lost} of ${sent} probes lost, longest gap ${Math.round(gapMs)} ms (${gap?.lost} lost, after ${gap?.afterMs} ms), round trip ${roundTripMs} ms`,
    ...(await residentMemory(clusters)),
  };
  await undo?.();
  await mesh.untilWarm();
  return figures;
}

export const benchLossyCores = (lab, portal) =>
  benchBusyCores(lab, portal, { lossPercent: 2, roundTripMs: 100 });
