import { Resolver } from 'node:dns/promises';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { builtinTypes } from '@atoll/kube';
import { megabytesOf } from '../../integration/agent/AgentProcess';
import { PORTS, Workloads } from '../../integration/mesh/Workloads';
import { openApiOnlyLab } from '../../integration/openApiOnlyLab';
import { dnsperf } from '../dnsperf';
import { percentile } from '../summarize';
import { timeUntil } from '../timeUntil';
import { startAtoll, startLighthouse } from './contenders';

const RUNS = 30;
const BURST = 50;
// Lighthouse's clients may make five requests a second, and a run must not pay for the one before.
const REST_MS = 1_500;
const POLL_MS = 2;
const hostOf = name => `${name}.shop.svc.clusterset.local`;

/** One contender's two members, of which the second exports and the first is asked. */
async function openSide(start, setting, lab, broker, prefix) {
  const clusters = await Promise.all(
    [1, 2].map(n => lab.addCluster({ name: `${prefix}-${n}`, podCidr: `10.${n}.0.0/16` })),
  );
  const [asked, exporter] = clusters.map(cluster => new Workloads(cluster, 'shop'));
  for (const member of [asked, exporter]) {
    setting.cleanUp.defer(() => member.admin.close());
    await member.createNamespace();
  }
  const processes = await start(setting, broker, clusters);
  const resolver = new Resolver({ timeout: 200, tries: 1 });
  resolver.setServers([`127.0.0.1:${processes.dnsPort}`]);
  const addressesOf = name => resolver.resolve4(hostOf(name)).catch(() => []);
  const resolves = async name => (await addressesOf(name)).length > 0;
  // Lighthouse reads only the slices of Kubernetes' own controller.
  const setEndpoint = (name, host) =>
    exporter.write({
      ...builtinTypes.endpointSlice,
      metadata: {
        ...exporter.named(name),
        labels: {
          'kubernetes.io/service-name': name,
          'endpointslice.kubernetes.io/managed-by': 'endpointslice-controller.k8s.io',
        },
      },
      addressType: 'IPv4',
      ports: [{ name: 'http', port: 8080 }],
      endpoints: [{ addresses: [exporter.address(host)], conditions: { ready: true } }],
    });
  async function serve(name, spec) {
    const metadata = exporter.named(name);
    await exporter.write({ ...builtinTypes.service, metadata, spec: { ports: PORTS, ...spec } });
    await setEndpoint(name, 5);
  }
  const exportAll = names =>
    Promise.all(names.map(name => exporter.write(exporter.exportOf(name))));

  await serve('headless', { clusterIP: 'None' });
  await timeUntil(
    () => exportAll(['headless']),
    () => resolves('headless'),
    100,
  );
  return {
    processes,
    async timeExport(name) {
      await serve(name);
      return timeUntil(
        () => exportAll([name]),
        () => resolves(name),
        POLL_MS,
      );
    },
    timeChange: host =>
      timeUntil(
        () => setEndpoint('headless', host),
        async () => (await addressesOf('headless')).includes(exporter.address(host)),
        POLL_MS,
      ),
    async timeBurst(names) {
      for (const name of names) await serve(name);
      await delay(REST_MS);
      const waiting = [...names];
      const haveAll = async () => {
        while (waiting.length && (await resolves(waiting[0]))) waiting.shift();
        return !waiting.length;
      };
      return timeUntil(() => exportAll(names), haveAll, 20, 600_000);
    },
  };
}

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
  const burst = await inTurns(1, side => side.timeBurst(names), 1);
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
