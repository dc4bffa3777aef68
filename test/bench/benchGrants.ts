import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { accessRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { demoOf } from '../e2e/demo/openDemo';
import { exportService } from '../e2e/demo/exportService';
import { openTeams } from '../e2e/grants/openTeams';
import { echoService } from '../e2e/mesh/openMesh';
import { PORTS } from '../e2e/mesh/TestPod';
import { TOOLBOX_IMAGE, waitFor } from '../lab';
import { addGrants, noteOfPod } from './grants/addGrants';
import { IPERF_PORT, megabits } from './megabits';
import { benchedMesh } from './benchedMesh';
import { describeFigures, percentile } from './summarize';

const RUNS = 20;
const NOW_MS = '$(date +%s%3N)';

async function repeat(measure, runs = RUNS) {
  const samples = [];
  while (samples.length < runs) samples.push(await measure(samples.length));
  return samples;
}

/** From the start of each request to the hub, until `billing`'s pod gets its first echo or its last. */
async function timeDecisions({ demo, teams }, address) {
  const owner = await demo.portal.client('owner');
  const { child } = await teams.billing.spawn(
    join(import.meta.dirname, 'grants/watchEcho.mjs'),
    address,
    PORTS.echo,
  );
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function time(verb) {
    const started = Date.now();
    await owner.act(accessRequestKind, { project: 'billing', name: 'echo-wires' }, verb, {
      generation: 1,
    });
    return Number((await lines.next()).value.split(' ')[1]) - started;
  }
  const pairs = await repeat(async () => [await time('approve'), await time('revoke')]);
  child.stdin.end();
  return {
    'Approval, until the first answer': pairs.map(each => each[0]),
    'Revocation, until the last': pairs.map(each => each[1]),
  };
}

/** A real pod whose first act is the call. It fails if that is refused. */
async function timeFirstCall({ mesh }, address) {
  const kubectl = (...args) => mesh.east.kubectl(['-nwires', ...args]);
  const call = `t=${NOW_MS}; socat -u TCP:${address}:${PORTS.whoAmI} /dev/null; echo $((${NOW_MS} - t))`;
  const overrides = `--overrides=${JSON.stringify({ spec: { nodeName: 'east-worker-1' } })}`;
  await kubectl(
    'run',
    'first',
    `--image=${TOOLBOX_IMAGE}`,
    '--restart=Never',
    overrides,
    '--command',
    '--',
    'sh',
    '-ec',
    call,
  );
  await kubectl('wait', '--for=jsonpath={.status.phase}=Succeeded', 'pod/first', '--timeout=60s');
  const took = Number(await kubectl('logs', 'first'));
  await kubectl('delete', 'pod/first');
  return took;
}

/** From the runtime's note of a pod, until the kernel has it. */
async function timeRule({ mesh }, run) {
  const { address, write } = noteOfPod(1000 + run, 'wires');
  const isThere = `nft get element ip atoll-calls by-address { ${address} } >/dev/null 2>&1`;
  const script = `t=${NOW_MS}; ${write}; until ${isThere}; do sleep 0.005; done; echo $((${NOW_MS} - t))
    rm /var/lib/cni/results/bench-${1000 + run}; while ${isThere}; do sleep 0.05; done`;
  return Number(await mesh.east.exec('east-worker-1', ['sh', '-c', script]));
}

/** Decisions, new pods and throughput, with a few grants and then with 2,000. */
export async function benchGrants(lab, portal) {
  const shared = { demo: demoOf(lab, portal), mesh: await benchedMesh(lab, portal) };
  const { demo, mesh } = shared;
  await mesh.changeSet({ network: 'exports-only' });
  const teams = (shared.teams = await openTeams(shared));
  await mesh.west.kubectl(['apply', '-f-'], {
    input: echoService('echo-iperf', { ports: [{ port: IPERF_PORT }] }),
  });
  await exportService(demo, 'wires', {
    namespace: 'wires',
    service: 'echo-iperf',
    clusters: ['west'],
    projects: ['wires'],
  });
  await teams.ask('billing');
  const { ip } = await mesh.podOn(await mesh.active(mesh.west)).untilReady();
  const neighbour = mesh.podOn('east-gateway-1').ip;
  await waitFor('the way', () => teams.wires.seenBy(ip));

  const figures = {};
  async function measure(size) {
    // The machine's speed drifts, so each run is compared with one inside the cluster, which no rule for calls judges.
    const runs = await repeat(
      async () => [await megabits(teams.wires, ip), await megabits(teams.wires, neighbour)],
      11,
    );
    const median = of => percentile(runs.map(of), 0.5);
    const measured = {
      Throughput: `${Math.round(median(each => each[0]))} Mbit/s, ${median(each => (100 * each[0]) / each[1]).toFixed(2)}% of that inside the cluster`,
      ...(await timeDecisions(shared, ip)),
      "A new pod's first call": await repeat(() => timeFirstCall(shared, ip)),
      "The runtime's note of a pod, until its rule is in the kernel": await repeat(run =>
        timeRule(shared, run),
      ),
    };
    console.error(describeFigures(measured));
    for (const [what, figure] of Object.entries(measured)) figures[`${size}: ${what}`] = figure;
  }
  await measure('Two grants');
  await addGrants(shared, { projects: 100, services: 20 });
  await measure('2,000 grants and 200 pods');
  await teams.close();
  await mesh.changeSet({ network: 'flat' });
  return figures;
}
