import { clusterSetKind, exportedServiceKind, isReady } from '@atoll/backstage-plugin-atoll-common';
import { closePort, stopDns } from '../e2e/mesh/faults';
import { untilReady } from '../lab';
import { benchedMesh } from './benchedMesh';
import { timeUntil } from './timeUntil';

const RUNS = 3;
const WATCHED = [
  [clusterSetKind, { name: 'lab' }],
  [exportedServiceKind, { name: 'echo.wires.lab' }],
];

/** From a fault until both the set and its service are not ready. */
export async function benchTruth(lab, portal) {
  const { hub, east } = await benchedMesh(lab, portal);
  const faults = {
    'UDP 4800 closed on a worker': () => closePort(east, 'east-worker-1', 4800),
    'DNS pods dead': () => stopDns(east),
  };
  const untilAllReady = () => Promise.all(WATCHED.map(each => untilReady(hub, ...each)));
  const isNoticed = async () =>
    !(await Promise.all(WATCHED.map(each => hub.get(...each)))).some(isReady);

  const figures = {};
  for (const [name, cause] of Object.entries(faults)) {
    figures[name] = [];
    for (let run = 0; run < RUNS; run++) {
      let mend;
      await untilAllReady();
      figures[name].push(await timeUntil(async () => (mend = await cause()), isNoticed, 250));
      await mend();
    }
  }
  await untilAllReady();
  return figures;
}
