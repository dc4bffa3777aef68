import { Cluster, outageOf, TunnelFigures } from '@atoll/backstage-plugin-atoll-common';
import type { Tone } from '../layout/Status';

export type Connection = TunnelFigures['connections'][number];

/** What came of asking for a member's figures. */
export interface Reading {
  figures?: TunnelFigures;
  problem?: string;
}

export interface Tunnel {
  tone: Tone;
  state: string;
  roundTripMs?: number;
  relay?: string;
}

/** From the worst to the best. */
const STATES = [
  ['BothBehindNat', 'bad', 'Both behind NAT'],
  ['NoGateway', 'bad', 'No gateway'],
  ['Down', 'bad', 'Down'],
  ['Connecting', 'busy', 'Connecting'],
  ['Connected', 'good', 'Connected'],
] as const;

const UNKNOWN: Tunnel = { tone: 'quiet', state: 'Unknown' };

/** The worst that any of the reports says. */
export function tunnelOf(...reports: (Connection | undefined)[]): Tunnel {
  for (const [name, tone, state] of STATES) {
    const report = reports.find(each => each?.state === name);
    if (!report) continue;
    const { roundTripMs, relay } = report;
    return tone === 'good' ? { tone, state, roundTripMs, relay } : { tone, state };
  }
  return UNKNOWN;
}

/** The states are the status's, which is told of each change at once. */
export const connectionsOf = ({ status }: Cluster, figures?: TunnelFigures): Connection[] =>
  (status.mesh?.connections ?? []).map(each => ({
    ...figures?.connections.find(other => other.cluster === each.cluster),
    ...each,
  }));

/** A cluster that is cut off, or whose broker is, has last reported that all was well, so its word no longer counts. */
export const reportsOf = (cluster?: Cluster, { figures, problem }: Reading = {}) =>
  new Map(
    cluster && !outageOf(cluster) && !problem
      ? connectionsOf(cluster, figures).map(each => [each.cluster, each])
      : [],
  );

export const formatLatency = (ms: number) =>
  `${ms.toLocaleString('en', { maximumFractionDigits: ms < 10 ? 1 : 0 })} ms`;

export const describeTunnel = ({ state, roundTripMs, relay }: Tunnel) =>
  `${state}${relay ? ` through ${relay}` : ''}${roundTripMs === undefined ? '' : `, ${formatLatency(roundTripMs)}`}`;
