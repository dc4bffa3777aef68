import { setTimeout as delay } from 'node:timers/promises';
import { builtinTypes, multiClusterTypes, WatchCache } from '@atoll/kube';
import { openMembers } from '../integration/mesh/openMembers';
import { waitFor } from '../lab';
import { AgentProcess } from '../integration/agent/AgentProcess';
import { inParallel } from './inParallel';
import { timeUntil } from './timeUntil';

const SIZES = [200, 2_000];
const CHANGES = 200;
const RESTARTS = 5;
const WRITES =
  /^apiserver_request_total\{.*resource="(services|endpointslices|serviceimports)".*verb="(APPLY|PATCH|POST|PUT|DELETE)".*\} (\d+)$/gm;

/** `west` exports the services, and both members import them. */
export async function benchManyServices(dir) {
  await using cleanUp = new AsyncDisposableStack();
  const { east, west, close } = await openMembers({ exports: 'open' });
  cleanUp.defer(close);
  await Promise.all([east.stop(), west.stop()]);

  const bundle = await AgentProcess.bundle(dir);
  const start = ({ context: { cluster, local, broker } }) =>
    new AgentProcess(bundle, {
      cluster,
      local: local.connection,
      broker: { namespace: broker.namespace, connection: broker.client.connection },
    });
  const agents = { importer: start(east), exporter: start(west) };
  cleanUp.defer(() => Promise.all(Object.values(agents).map(agent => agent.stop())));

  const slices = new WatchCache(east.admin, builtinTypes.endpointSlice, {
    indexBy: slice => slice.endpoints?.[0]?.addresses[0],
  });
  cleanUp.defer(() => slices.stop());
  let host = 1_000;
  const change = n => west.setEndpoints(`s${n}`, [west.address(++host)]);
  const hasArrived = async () => slices.indexed(west.address(host)).length;

  const figures = {};
  for (const [index, size] of SIZES.entries()) {
    await inParallel(SIZES[index - 1] ?? 0, size, n => west.offer(`s${n}`));
    await Promise.all([east, west].map(member => untilImported(member, size)));
    await untilIdle(agents);
    const before = Object.values(agents).map(agent => agent.cpuMs);
    const samples = [];
    for (let n = 0; n < CHANGES; n++) samples.push(await timeUntil(() => change(n), hasArrived, 1));
    figures[`${size} services: endpoint change, until the remote slice has it`] = samples;
    Object.entries(agents).forEach(([name, { cpuMs, peakMegabytes }], at) => {
      const cost = ((cpuMs - before[at]) / CHANGES).toFixed(1);
      figures[`${size} services: ${name}`] = `${cost} ms of CPU a change, peak ${peakMegabytes} MB`;
    });
  }

  const writes = async () =>
    [...(await east.admin.requestText('GET', '/metrics')).matchAll(WRITES)].reduce(
      (sum, match) => sum + Number(match[3]),
      0,
    );
  const writesBefore = await writes();
  const restarts = [];
  for (let run = 0; run < RESTARTS; run++) {
    await agents.importer.stop();
    // Its name sorts last, so it waits behind all the others.
    await change(999);
    restarts.push(await timeUntil(async () => (agents.importer = start(east)), hasArrived));
    await untilIdle(agents);
  }
  return {
    ...figures,
    'Importer started, until a fresh change shows': restarts,
    [`Writes by the importer in ${RESTARTS} restarts with one change each`]:
      (await writes()) - writesBefore,
    'Importer after a restart': `peak ${agents.importer.peakMegabytes} MB`,
  };
}

async function untilImported(member, count) {
  const imports = new WatchCache(member.admin, multiClusterTypes.serviceImport);
  const isDone = () => imports.items().filter(each => each.status).length === count;
  await waitFor(`${count} imports`, isDone, { timeoutMs: 600_000 }).finally(() => imports.stop());
}

function untilIdle(agents) {
  const cpuMs = () => Object.values(agents).reduce((sum, agent) => sum + agent.cpuMs, 0);
  return waitFor('the agents to rest', async () => {
    const before = cpuMs();
    await delay(1_000);
    return cpuMs() - before <= 20;
  });
}
