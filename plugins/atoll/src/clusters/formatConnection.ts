import { Cluster } from '@atoll/backstage-plugin-atoll-common';

type Connection = NonNullable<NonNullable<Cluster['status']['mesh']>['connections']>[number];

const STATES = {
  Connected: 'connected',
  Connecting: 'connecting',
  Down: 'down',
  NoGateway: 'it has no gateway',
  BothBehindNat: 'down, with both gateways behind NAT',
};

const megabytes = (bytes: number) =>
  `${(bytes / 1e6).toLocaleString('en', { maximumFractionDigits: 1 })} MB`;

export function formatConnection(connection: Connection): string {
  const { cluster, state, roundTripMs, lossPercent, sentBytes, receivedBytes, lastHandshake } =
    connection;
  const facts = [
    STATES[state],
    roundTripMs !== undefined && `${roundTripMs} ms`,
    lossPercent !== undefined && `${lossPercent}% lost`,
    `${megabytes(sentBytes)} sent`,
    `${megabytes(receivedBytes)} received`,
    lastHandshake && `last handshake ${new Date(lastHandshake).toLocaleString()}`,
  ];
  return `${cluster}: ${facts.filter(Boolean).join(', ')}`;
}
