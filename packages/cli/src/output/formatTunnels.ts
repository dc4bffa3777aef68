import { TunnelFigures } from '@atoll/backstage-plugin-atoll-common';
import { formatTable } from './formatTable';
import { ageOf } from './resourceRows';

const withUnit = (value: number | undefined, unit: string, scale = 1) =>
  value === undefined ? '' : `${Number((value / scale).toFixed(1))}${unit}`;

export function formatTunnels({ connections }: TunnelFigures): string | undefined {
  if (!connections.length) return undefined;
  return formatTable([
    ['TO', 'STATE', 'ROUND TRIP', 'LOSS', 'SENT', 'RECEIVED', 'HANDSHAKE'],
    ...connections.map(each => [
      each.cluster,
      each.relay ? `${each.state} through ${each.relay}` : each.state,
      withUnit(each.roundTripMs, ' ms'),
      withUnit(each.lossPercent, '%'),
      withUnit(each.sentBytes, ' MB', 1e6),
      withUnit(each.receivedBytes, ' MB', 1e6),
      each.lastHandshake ? ageOf(each.lastHandshake) : '',
    ]),
  ]);
}
