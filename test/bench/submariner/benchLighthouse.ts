import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { megabytesOf } from '../../integration/agent/AgentProcess';
import { openApiOnlyLab } from '../../integration/openApiOnlyLab';
import { dnsperf } from '../dnsperf';
import { percentile } from '../summarize';
import { startAtoll, startLighthouse } from './contenders';
import { BURST, hostOf, openSide, REST_MS } from './openSide';

const RUNS = 30;

/** Atoll's discovery and Submariner's, in turns. Their brokers share an API server. */
export async function benchLighthouse(dir) {
  if (!process.env.ATOLL_PEERS) return { 'Not run': 'it needs ATOLL_PEERS' };
  await using cleanUp = new AsyncDisposableStack();
  const { lab, discard } = await openApiOnlyLab();
  cleanUp.defer(discard);
  const broker = await lab.addCluster({ name: 'broker' });
  const sides = [
    await openSide(startAtoll, { dir, cleanUp }, lab, broker, 'atoll'),
    await openSide(startLighthouse, { dir, cleanUp }, lab, broker, 'lighthouse'),
  ];
  async function inTurns(runs, measure, share) {
    const samples = sides.map(() => []);
    for (let run = 0; run < runs; run++) {
      for (const [index, side] of sides.entries()) {
        samples[index].push(await measure(side, run));
        await delay(REST_MS / sides.length);
      }
    }
    return samples.map(each => percentile(each, share));
  }
  const beside = ([atoll, lighthouse], unit) =>
    `${Math.round(atoll)} ${unit} beside Lighthouse's ${Math.round(lighthouse)}, a ratio of ${(Math.max(atoll, lighthouse) / Math.min(atoll, lighthouse)).toFixed(1)}`;

  const exports = await inTurns(RUNS, (side, run) => side.timeExport(`s${run}`), 0.95);
  const changes = await inTurns(RUNS, (side, run) => side.timeChange(100 + run), 0.95);
  const names = Array.from({ length: BURST }, (_, n) => `burst${n}`);
  const burst = await inTurns(
    1,
    side => side.prepareBurst(names).then(() => side.timeBurst(names)),
    1,
  );
  const memory = pidsOf =>
    sides.map(side => Math.max(...pidsOf(side.processes).map(pid => megabytesOf(pid))));
  const [agents, dns] = [memory(each => each.agents), memory(each => [each.dns])];

  const queries = join(dir, 'burst-queries');
  await writeFile(queries, names.map(name => `${hostOf(name)} A\n`).join(''));
  const rates = await inTurns(
    3,
    async side => (await dnsperf(queries, side.processes.dnsPort)).rate,
    0.5,
  );
  return {
    [`ServiceExport, until the remote DNS answers, p95 of ${RUNS}`]: beside(exports, 'ms'),
    [`Endpoint change, until that answer changes, p95 of ${RUNS}`]: beside(changes, 'ms'),
    [`${BURST} exports at once, until all resolve`]: beside(burst, 'ms'),
    'Memory of discovery': beside(agents, 'MB'),
    'Memory of DNS': beside(dns, 'MB'),
    'Queries a second': beside(rates, 'queries'),
  };
}
