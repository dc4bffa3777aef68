import { brokerTypes, reportName, toRecord, tunnelReportName } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import { inParallel } from '../inParallel';

const REPORT_MS = 15_000;

function tunnelReport({ cluster, peers, namespace }) {
  const bytes = Date.now() % 1e9;
  const connections = peers.map(peer => ({
    ...{ cluster: peer, state: 'Connected', gateway: 'node-0', endpoint: '192.0.2.1:4500' },
    ...{ roundTripMs: 1 + Math.random(), lossPercent: 0, mtu: 1420 },
    ...{ sentBytes: bytes, receivedBytes: bytes, lastHandshake: new Date().toISOString() },
  }));
  const nodes = { total: 3, failing: 0, faults: [], subnets: [], strays: [] };
  const spec = { cluster, node: 'node-0', connections, droppedPackets: bytes % 1000, nodes };
  return toRecord(brokerTypes.tunnels, { namespace, name: tunnelReportName(cluster) }, spec);
}

/** A stand-in for these sets' agents. As a real gateway does, each reports new figures every 15 s. */
export async function reportAsGateways({ global, cleanUp }, sets) {
  const broker = cleanUp.adopt(new KubeClient(global), each => each.close());
  const write = record => broker.apply(record, 'stand-in');
  const members = sets.flatMap(({ metadata, spec: { clusters }, status }) =>
    clusters.map(cluster => ({
      ...{ cluster, namespace: `atoll-broker-${metadata.name}`, epoch: status.brokerEpoch },
      peers: clusters.filter(each => each !== cluster),
    })),
  );
  await inParallel(0, members.length, async n => {
    const { cluster, peers, namespace, epoch } = members[n];
    const gateway = {
      cluster,
      node: 'node-0',
      address: '192.0.2.1',
      port: 4500,
      term: 1,
      connectedTo: peers,
    };
    await write(toRecord(brokerTypes.gateway, { namespace, name: `${cluster}.node-0` }, gateway));
    const report = { cluster, epoch, dns: { wiring: 'coredns' } };
    await write(toRecord(brokerTypes.report, { namespace, name: reportName(cluster) }, report));
    await write(tunnelReport(members[n]));
  });
  let turn = 0;
  const next = () => write(tunnelReport(members[turn++ % members.length])).catch(() => {});
  cleanUp.adopt(setInterval(next, REPORT_MS / members.length), clearInterval);
}
