import { Connection } from '@atoll/broker';
import { Counter, Gauge, Registry } from 'prom-client';
import { GatewayNews } from './Publisher';

type Series = [
  string,
  typeof Counter | typeof Gauge,
  string,
  (connection: Connection) => number | undefined,
];

const PER_CONNECTION: Series[] = [
  ['up', Gauge, 'Whether the tunnel carries probes', each => Number(each.state === 'Connected')],
  [
    'round_trip_seconds',
    Gauge,
    'The smoothed round-trip time',
    each => each.roundTripMs && each.roundTripMs / 1000,
  ],
  [
    'loss_ratio',
    Gauge,
    'Probes lost in the last minute',
    each => each.lossPercent && each.lossPercent / 100,
  ],
  ['relayed', Gauge, 'Whether it goes through a third member', each => Number(Boolean(each.relay))],
  ['mtu_bytes', Gauge, 'The largest packet that gets through', each => each.mtu],
  ['sent_bytes_total', Counter, 'Bytes sent', each => each.sentBytes],
  ['received_bytes_total', Counter, 'Bytes received', each => each.receivedBytes],
  [
    'last_handshake_timestamp_seconds',
    Gauge,
    'When its newest keys were agreed',
    each => (each.lastHandshake ? Date.parse(each.lastHandshake) / 1000 : undefined),
  ],
];

export function gatewayMetrics(
  news: Pick<GatewayNews, 'record' | 'report'> | undefined,
): Promise<string> {
  const registry = new Registry();
  const registers = [registry];
  new Gauge({ name: 'atoll_gateway_active', help: 'Whether it holds the Lease', registers }).set(
    Number(news?.record.term !== undefined),
  );
  const dropped = {
    name: 'atoll_gateway_dropped_packets_total',
    help: 'Packets not admitted from other members',
  };
  new Counter({ ...dropped, registers }).inc(news?.report.droppedPackets ?? 0);
  for (const [name, Metric, help, valueOf] of PER_CONNECTION) {
    const metric = new Metric({
      name: `atoll_connection_${name}`,
      help,
      labelNames: ['remote_cluster'],
      registers,
    });
    for (const connection of news?.report.connections ?? []) {
      const value = valueOf(connection);
      if (value !== undefined) metric.inc({ remote_cluster: connection.cluster }, value);
    }
  }
  return registry.metrics();
}
