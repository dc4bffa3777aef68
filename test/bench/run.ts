import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_CLUSTERS, Lab, labMode, startDemo } from '../lab';
import { benchDiscovery } from './benchDiscovery';
import { benchDns } from './benchDns';
import { benchFailover } from './benchFailover';
import { benchFleet } from './benchFleet';
import { benchGrants } from './benchGrants';
import { benchGrowth } from './benchGrowth';
import { benchHealth } from './benchHealth';
import { benchIngestor } from './benchIngestor';
import { benchKubectl } from './benchKubectl';
import { benchManyServices } from './benchManyServices';
import { benchNamespaces } from './benchNamespaces';
import { benchRollout } from './benchRollout';
import { benchRotation } from './benchRotation';
import { benchThroughput } from './benchThroughput';
import { benchTruth } from './benchTruth';
import { benchBusyCores, benchLossyCores } from './benchBusyCores';
import { benchFloors } from './floors/benchFloors';
import { benchManyPeers } from './peers/benchManyPeers';
import { benchLighthouse } from './submariner/benchLighthouse';
import { benchSubmarinerGateway } from './submariner/benchSubmarinerGateway';
import { describeFigures } from './summarize';

/** Each starts API servers of its own, and runs while nothing else does. */
const ALONE = {
  dns: benchDns,
  services: benchManyServices,
  lighthouse: benchLighthouse,
  floors: benchFloors,
  'submariner-gateway': benchSubmarinerGateway,
  'fleet-50': benchFleet(50),
  'fleet-500': benchFleet(500),
  rollout: benchRollout,
  growth: benchGrowth,
  ingestor: benchIngestor,
};
/** These share the lab and the portal of `npm start`. The last two replace its cluster set. */
const ON_THE_DEMO = {
  namespaces: benchNamespaces,
  kubectl: benchKubectl,
  discovery: benchDiscovery,
  health: benchHealth,
  truth: benchTruth,
  failover: benchFailover,
  rotation: benchRotation,
  busy: benchBusyCores,
  lossy: benchLossyCores,
  peers: benchManyPeers,
  grants: benchGrants,
  throughput: benchThroughput('wireguard'),
  'throughput-vxlan': benchThroughput('vxlan'),
};

const known = Object.keys({ ...ALONE, ...ON_THE_DEMO });
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
if (asked.some(name => !known.includes(name))) {
  throw new Error(`The benchmarks are: ${known.join(', ')}`);
}
if (labMode() === 'none') throw new Error('The benchmarks need the lab, on Linux on x86-64');

const chosen = benchmarks => Object.entries(benchmarks).filter(([name]) => asked.includes(name));

const print = (name, figures) => console.log(`\n== ${name}\n${describeFigures(figures)}`);

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, lab mode ${labMode()}`);
{
  await using cleanUp = new AsyncDisposableStack();
  const dir = await mkdtemp(join(tmpdir(), 'atoll-bench-'));
  cleanUp.defer(() => rm(dir, { recursive: true, force: true }));
  for (const [name, benchmark] of chosen(ALONE)) print(name, await benchmark(dir));

  if (chosen(ON_THE_DEMO).length) {
    const log = message => console.error(message);
    const lab = await Lab.open({ dir: join(dir, 'lab'), log });
    cleanUp.defer(() => lab.close());
    await Promise.all(DEFAULT_CLUSTERS.map(spec => lab.addCluster(spec)));
    const portal = await startDemo({ dir, lab, log });
    cleanUp.defer(() => portal.stop());
    for (const [name, benchmark] of chosen(ON_THE_DEMO)) print(name, await benchmark(lab, portal));
  }
}
