import { Resolver } from 'node:dns/promises';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { multiClusterTypes } from '@atoll/kube';
import { execa } from 'execa';
import { installChart } from '../integration/mesh/TestBroker';
import { Workloads } from '../integration/mesh/Workloads';
import { openApiOnlyLab } from '../integration/openApiOnlyLab';
import { freePort, waitFor } from '../lab';
import { AgentProcess } from '../integration/agent/AgentProcess';
import { dnsperf } from './dnsperf';
import { inParallel } from './inParallel';
import { percentile } from './summarize';

const NAMES = 10_000;
const ROUNDS = 5;
const SERVER_CORE = ['taskset', '--cpu-list', '0'];
const nameOf = n => `s${n}.shop.svc.clusterset.local`;
const addressOf = n => `10.96.${n >> 8}.${n & 255}`;
const lines = line => Array.from({ length: NAMES }, (_, n) => `${line(n)}\n`).join('');

export async function benchDns(dir) {
  await using cleanUp = new AsyncDisposableStack();
  const { lab, discard } = await openApiOnlyLab();
  cleanUp.defer(discard);
  const cluster = await lab.addCluster({ name: 'east' });
  await installChart(cluster, 'atoll-mesh', 'atoll-mesh');
  const shop = new Workloads(cluster, 'shop');
  cleanUp.defer(() => shop.admin.close());
  await shop.createNamespace();
  await inParallel(0, NAMES, n =>
    shop.admin.create({
      ...multiClusterTypes.serviceImport,
      metadata: shop.named(`s${n}`),
      spec: { type: 'ClusterSetIP', ports: [{ port: 80 }], ips: [addressOf(n)] },
    }),
  );

  const ports = { Atoll: await freePort(), CoreDNS: await freePort() };
  const settings = { local: cluster.connection, dnsPort: ports.Atoll };
  const agent = new AgentProcess(await AgentProcess.bundle(dir), settings, SERVER_CORE);
  cleanUp.defer(() => agent.stop());
  cleanUp.defer(await startCoreDns(dir, ports.CoreDNS));
  for (const port of Object.values(ports)) {
    const resolver = new Resolver();
    resolver.setServers([`127.0.0.1:${port}`]);
    await waitFor('the last name', () => resolver.resolve4(nameOf(NAMES - 1)));
  }

  const queries = join(dir, 'queries');
  await writeFile(
    queries,
    lines(n => `${nameOf(n)} A`),
  );
  const runs = { Atoll: [], CoreDNS: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, port] of Object.entries(ports)) runs[name].push(await dnsperf(queries, port));
  }
  const rate = name =>
    percentile(
      runs[name].map(run => run.rate),
      0.5,
    );
  const lost = name => runs[name].reduce((sum, run) => sum + run.lost, 0);
  const describe = name => `${Math.round(rate(name))} queries a second, ${lost(name)} lost`;
  return {
    Atoll: describe('Atoll'),
    CoreDNS: describe('CoreDNS'),
    Ratio: (rate('Atoll') / rate('CoreDNS')).toFixed(1),
    "Atoll's peak memory": `${agent.peakMegabytes} MB`,
  };
}

async function startCoreDns(dir, port) {
  const [zone, corefile] = [join(dir, 'zone'), join(dir, 'Corefile')];
  const soa = 'clusterset.local. 5 IN SOA ns.clusterset.local. root.clusterset.local. 1 1 1 1 1\n';
  await writeFile(zone, soa + lines(n => `${nameOf(n)}. 5 IN A ${addressOf(n)}`));
  await writeFile(corefile, `clusterset.local:${port} {\n bind 127.0.0.1\n file ${zone}\n}\n`);
  const [program, ...args] = [...SERVER_CORE, 'coredns', '-conf', corefile];
  const child = execa(program, args, { reject: false });
  return async () => {
    child.kill();
    await child;
  };
}
