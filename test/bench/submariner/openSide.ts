import { Resolver } from 'node:dns/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { builtinTypes } from '@atoll/kube';
import { PORTS, Workloads } from '../../integration/mesh/Workloads';
import { timeUntil } from '../timeUntil';

export const BURST = 50;
// Lighthouse's clients may make five requests a second, and a run must not pay for the one before.
export const REST_MS = 1_500;
const POLL_MS = 2;
export const hostOf = name => `${name}.shop.svc.clusterset.local`;

/** One contender's two members, of which the second exports and the first is asked. */
export async function openSide(start, setting, lab, broker, prefix) {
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
    clusters,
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
    async prepareBurst(names) {
      for (const name of names) await serve(name);
      await delay(REST_MS);
    },
    timeBurst(names) {
      const waiting = [...names];
      const haveAll = async () => {
        while (waiting.length && (await resolves(waiting[0]))) waiting.shift();
        return !waiting.length;
      };
      return timeUntil(() => exportAll(names), haveAll, 20, 600_000);
    },
  };
}
