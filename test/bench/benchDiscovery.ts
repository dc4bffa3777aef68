import { createInterface } from 'node:readline';
import { addressAt } from '@atoll/broker';
import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { Workloads } from '../integration/mesh/Workloads';
import { untilReady } from '../lab';
import { timeUntil } from './timeUntil';

const RUNS = 60;

// Asks the cluster's DNS for each name that it reads, and prints the name once it resolves.
const ASK = `const resolver = new dns.promises.Resolver({ timeout: 200, tries: 1 });
resolver.setServers([process.argv[1]]);
for await (const name of readline.createInterface({ input: process.stdin })) {
  while (!(await resolver.resolve4(name).catch(() => false))) await timers.promises.setTimeout(10);
  console.log(name);
}`;

export async function benchDiscovery(lab, portal) {
  if (lab.mode !== 'full') return {};
  await using cleanUp = new AsyncDisposableStack();
  const hub = await portal.client('admin');
  const { metadata, spec } = await hub.get(clusterSetKind, { name: 'lab' });
  await hub.apply(
    clusterSetKind,
    { metadata, spec: { ...spec, exports: 'open' } },
    { confirm: 'lab' },
  );
  cleanUp.defer(() => hub.apply(clusterSetKind, { metadata: { name: 'lab' }, spec }));
  await untilReady(hub, clusterSetKind, metadata);

  const [east, west] = ['east', 'west'].map(name => new Workloads(lab.cluster(name), 'discovery'));
  for (const member of [east, west]) {
    cleanUp.defer(() => member.admin.close());
    await member.createNamespace();
  }
  const dnsAddress = addressAt(east.cluster.serviceCidr, 10);
  const [program, ...args] = east.cluster.nodes[0].enter([process.execPath, '-e', ASK, dnsAddress]);
  const asker = execa(program, args, { stderr: 'inherit' });
  cleanUp.defer(() => asker.stdin.end());
  const resolved = new Set();
  createInterface({ input: asker.stdout }).on('line', name => resolved.add(name));

  const [exported, changed] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const service = `s${run}`;
    const name = `${service}.discovery.svc.clusterset.local`;
    await west.serve(service);
    asker.stdin.write(`${name}\n`);
    const isResolved = async () => resolved.has(name);
    exported.push(await timeUntil(() => west.write(west.exportOf(service)), isResolved));

    const address = west.address(60_000 + run);
    const hasArrived = async () => (await east.backends(service)).includes(address);
    changed.push(await timeUntil(() => west.setEndpoints(service, [address]), hasArrived, 20));
  }
  return {
    'ServiceExport created, until the name resolves in another cluster': exported,
    'Endpoint change, until the remote slice has it': changed,
  };
}
