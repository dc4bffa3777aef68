import { waitFor } from '../lab';
import { residentMemory } from './residentMemory';
import { benchedMesh } from './benchedMesh';
import { timeUntil } from './timeUntil';

const RUNS = 20;

export async function benchFailover(lab, portal) {
  const mesh = await benchedMesh(lab, portal);
  const { east, west } = mesh;
  const worker = mesh.podOn('east-worker-1');
  const farIp = async () => (await mesh.podOn(await mesh.standby(west)).untilReady()).ip;
  const figures = {};

  for (const component of ['gateway', 'route-agent']) {
    const { sent, lost } = await worker.during(await farIp(), async () => {
      for (const cluster of [east, west]) await mesh.restart(cluster, component);
    });
    figures[`Every ${component} pod replaced`] = `${lost} of ${sent} probes lost`;
  }

  const [drains, cuts] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    drains.push(await worker.during(await farIp(), () => mesh.drain(run % 2 ? west : east)));
  }

  const [changes, onVxlan] = [[], []];
  async function changeTo(cable) {
    const change = () => mesh.changeSet({ cable }).then(() => mesh.untilOnCable(cable));
    changes.push(await worker.during(await farIp(), change));
  }
  await changeTo('vxlan');
  for (let run = 0; run < RUNS; run++)
    onVxlan.push(await worker.during(await farIp(), () => mesh.drain(east)));
  for (const cable of ['ipsec', 'wireguard', 'ipsec', 'vxlan', 'wireguard']) await changeTo(cable);

  const slices =
    'get endpointslices -nwires -lmulticluster.kubernetes.io/source-cluster=west -ojsonpath={..addresses[*]}';
  const imported = () => east.kubectl(slices.split(' '));
  const [withdrawals, repairs] = [[], []];
  for (let run = 0; run < 3; run++) {
    await waitFor('the import', imported);
    withdrawals.push(
      await timeUntil(
        () => west.partition(),
        async () => !(await imported()),
        50,
      ),
    );
    await west.heal();
    await mesh.untilWarm();
    const routes = () => east.exec(worker.node, ['ip', 'route', 'show', 'table', '4801']);
    repairs.push(
      await timeUntil(
        () => east.exec(worker.node, ['ip', 'link', 'delete', 'atoll-vx']),
        routes,
        50,
      ),
    );
  }
  Object.assign(figures, await residentMemory([east, west]));

  for (let run = 0; run < RUNS; run++) {
    const cluster = run % 2 ? west : east;
    const [active, standby] = [await mesh.active(cluster), await mesh.standby(cluster)];
    cuts.push(await worker.during(await farIp(), () => cluster.stopNode(active)));
    await waitFor('the Lease', async () => (await mesh.active(cluster)) === standby);
    await cluster.startNode(active);
    await mesh.untilWarm();
    await mesh.podOn(active).untilReady();
  }

  const survivors = runs => `${runs.filter(each => each.tcp).length} of ${runs.length}`;
  return {
    ...figures,
    'Active gateway cordoned, gap': drains.map(each => each.gapMs),
    'Drains that lost no packet': `${drains.filter(each => !each.lost).length} of ${RUNS}`,
    "Drains of the caller's gateway on VXLAN that lost no packet": `${onVxlan.filter(each => !each.lost).length} of ${RUNS}`,
    'A change of cable, gap': changes.map(each => each.gapMs),
    'TCP connections that outlived a drain': survivors(drains),
    'Power cut of the active gateway, gap': cuts.map(each => each.gapMs),
    'TCP connections that outlived a power cut': survivors(cuts),
    'Exporter cut off, until its endpoints have left': withdrawals,
    "A worker's VXLAN device deleted, until its routes are back": repairs,
  };
}
