import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KubeClient } from '@atoll/kube';
import { AgentProcess, cpuMsOf, megabytesOf } from '../../integration/agent/AgentProcess';
import { openApiOnlyLab } from '../../integration/openApiOnlyLab';
import { startAtoll } from '../submariner/contenders';
import { BURST, openSide } from '../submariner/openSide';
import { percentile } from '../summarize';

const BURSTS = 5;
const WRITES =
  /^apiserver_request_total\{.*resource="(?!leases).*verb="(?:APPLY|PATCH|POST|PUT|DELETE)".*\} (\d+)$/gm;
const IMPORTS = '/apis/multicluster.x-k8s.io/v1alpha1/serviceimports';
const WATCHED = {
  DNS: [IMPORTS],
  discovery: [
    IMPORTS,
    '/apis/multicluster.x-k8s.io/v1alpha1/serviceexports',
    '/api/v1/services',
    '/apis/discovery.k8s.io/v1/endpointslices',
  ],
};

/** The processes of Kubernetes' control planes that keep their files in `dir`. */
function controlPlanesIn(dir) {
  return readdirSync('/proc').filter(pid => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return /^[^\0]*(etcd|kube-)/.test(command) && command.includes(dir);
    } catch {
      return false;
    }
  });
}

/** How much of a burst's time is Kubernetes' own, and how much of an agent's memory is Node's. */
export async function benchFloors(dir) {
  await using cleanUp = new AsyncDisposableStack();
  const { lab, discard } = await openApiOnlyLab();
  cleanUp.defer(discard);
  const broker = await lab.addCluster({ name: 'broker' });
  const side = await openSide(startAtoll, { dir, cleanUp }, lab, broker, 'atoll');
  const { agents, dns } = side.processes;

  const bare = Object.values(WATCHED).map(paths => {
    const script = join(import.meta.dirname, 'bareWatcher.cjs');
    const watcher = new AgentProcess(script, { ...side.clusters[1].connection, paths });
    cleanUp.defer(() => watcher.stop());
    return watcher.child.pid;
  });

  const clients = [broker, ...side.clusters].map(({ connection }) => new KubeClient(connection));
  cleanUp.defer(() => clients.forEach(client => client.close()));
  const sum = numbers => numbers.reduce((total, each) => total + each, 0);
  async function writes() {
    const pages = await Promise.all(clients.map(each => each.requestText('GET', '/metrics')));
    return sum([...pages.join('\n').matchAll(WRITES)].map(match => Number(match[1])));
  }
  const groups = {
    "Kubernetes' control planes": controlPlanesIn(lab.dir),
    "Atoll's agents": [...agents, dns],
    'the benchmark and its bare watchers': [process.pid, ...bare],
  };
  const cpu = () => Object.values(groups).map(pids => sum(pids.map(cpuMsOf)));

  const figures = {};
  const runs = [];
  for (let run = 0; run < BURSTS; run++) {
    const names = Array.from({ length: BURST }, (_, n) => `burst${run}-${n}`);
    await side.prepareBurst(names);
    const [writesBefore, before] = [await writes(), cpu()];
    const ms = await side.timeBurst(names);
    const spent = cpu().map((each, at) => each - before[at]);
    runs.push({ ms, spent, writes: (await writes()) - writesBefore });
    if (run > 0) continue;
    const sizes = [megabytesOf(dns), Math.max(...agents.map(pid => megabytesOf(pid)))];
    Object.keys(WATCHED).forEach((name, at) => {
      figures[`Memory of ${name}`] =
        `${sizes[at]} MB beside a bare watcher's ${megabytesOf(bare[at])}`;
    });
  }
  const median = of => percentile(runs.map(of), 0.5);
  figures[`${BURST} exports at once, until all resolve`] = runs.map(run => run.ms);
  figures['Writes to the three API servers, p50'] = `${median(run => run.writes)}`;
  Object.keys(groups).forEach((name, at) => {
    figures[`CPU time of ${name} meanwhile, p50`] = `${median(run => run.spent[at])} ms`;
  });
  return figures;
}
