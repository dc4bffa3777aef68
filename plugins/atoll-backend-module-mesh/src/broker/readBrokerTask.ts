import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import {
  brokerTypes,
  GatewaySpec,
  GrantSpec,
  parseRecord,
  parseRecords,
  RawRecord,
  ReportSpec,
  serviceKeyOfRecord,
  ServiceSpec,
  TunnelReportSpec,
  TunnelStates,
} from '@atoll/broker';
import { builtinTypes, isSame, ownerOf } from '@atoll/kube';
import { omit, pick } from 'lodash';
import { epochOf, liveEpoch } from './brokerEpoch';

/** What the members have told one set's broker, without the figures that change all the time. */
export interface BrokerReport {
  /** The UID of the broker's namespace. Missing while that is gone or going, and loses its records. */
  epoch?: string;
  gateways: GatewaySpec[];
  tunnels: TunnelStates[];
  reports: ReportSpec[];
  offers: ServiceSpec[];
  grants: { name: string; isAtolls: boolean; spec: GrantSpec }[];
}

const withoutFigures = (report: TunnelReportSpec): TunnelStates => ({
  ...omit(report, 'droppedPackets'),
  connections: report.connections.map(each =>
    pick(each, 'cluster', 'state', 'gateway', 'endpoint', 'relay', 'mtu'),
  ),
});

const tunnelStatesIn = (record: RawRecord) =>
  parseRecords(brokerTypes.tunnels, [record]).map(withoutFigures);

/** All tasks that read these records share one watch of each kind. */
export const byService = (namespace: string) => ({ namespace, indexBy: serviceKeyOfRecord });

export const byState = (namespace: string) => ({ namespace, essenceOf: tunnelStatesIn });

export const readBrokerTask: ClusterTask<{ namespace: string }, BrokerReport> = {
  name: 'read-broker',
  async run({ namespace }, context) {
    const [namespaces, gateways, tunnels, reports, services, grants] = await Promise.all([
      context.watch(builtinTypes.namespace),
      context.watch(brokerTypes.gateway, { namespace }),
      context.watch(brokerTypes.tunnels, byState(namespace)),
      context.watch(brokerTypes.report, { namespace }),
      context.watch(brokerTypes.service, byService(namespace)),
      context.watch(brokerTypes.grant, byService(namespace)),
    ]);
    const output: BrokerReport = {
      epoch: epochOf(namespaces.get({ name: namespace })),
      gateways: parseRecords(brokerTypes.gateway, gateways.items()).map(each =>
        omit(each, 'machines'),
      ),
      tunnels: tunnels.items().flatMap(tunnelStatesIn),
      reports: parseRecords(brokerTypes.report, reports.items()),
      offers: parseRecords(brokerTypes.service, services.items()),
      grants: grants.items().flatMap(record => {
        const spec = parseRecord(brokerTypes.grant, record);
        return spec ? { name: record.metadata.name, isAtolls: Boolean(ownerOf(record)), spec } : [];
      }),
    };
    // The records' watches may tell of the namespace's end before its own does.
    const isIntact =
      isSame(output, context.previous) ||
      (await liveEpoch(await context.client(), namespace)) === output.epoch;
    return { output: isIntact ? output : { ...output, epoch: undefined } };
  },
};
