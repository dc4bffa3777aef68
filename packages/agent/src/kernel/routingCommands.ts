import { LiveRoute, LiveRule, Network } from './readNetwork';
import { Command } from './run';

export interface Route {
  cidr: string;
  /** Without a device: `throw` leaves the packet to the next rule, and `blackhole` drops it. */
  type?: 'throw' | 'blackhole';
  device?: string;
  via?: string;
  /** For the node's own packets. */
  source?: string;
  /** If it is less than the device's. */
  mtu?: number;
}

/** It leads to its table those packets that match all that it names. */
interface Rule {
  priority: number;
  incoming?: string;
  from?: string;
  to?: string;
  sport?: number;
  dport?: number;
}

export interface RouteTable {
  id: number;
  /** They are added in this order. */
  routes: Route[];
  rules: Rule[];
}

// systemd-networkd removes the routes and rules of any other protocol when it restarts.
const PROTOCOL = 'kernel';

export const passOver = (address: string): Route => ({ cidr: `${address}/32`, type: 'throw' });

/** iproute2 prints a host route without its length. */
const cidrOf = ({ dst }: LiveRoute) => (/^[\d.]+$/.test(dst) ? `${dst}/32` : dst);

const isSame = (route: Route, live: LiveRoute) =>
  live.type === (route.type ?? 'unicast') &&
  live.dev === route.device &&
  live.gateway === route.via &&
  live.prefsrc === route.source &&
  live.protocol === PROTOCOL &&
  live.metrics?.[0]?.mtu === route.mtu &&
  !live.metric;

export const replaceRoute = (
  { cidr, type, device, via, source, mtu }: Route,
  table: number,
): Command => [
  ...['route', 'replace', type ?? 'unicast', cidr, 'table', table, 'protocol', PROTOCOL],
  ...(device ? ['dev', device] : []),
  ...(via ? ['via', via, 'onlink'] : []),
  ...(source ? ['src', source] : []),
  ...(mtu ? ['mtu', mtu] : []),
];

function toRule({ iif, src, srclen = 32, dst, dstlen = 32, ...rest }: LiveRule): Rule {
  const from = src && src !== 'all' ? `${src}/${srclen}` : undefined;
  return { ...rest, incoming: iif, from, to: dst && `${dst}/${dstlen}` };
}

const selectorOf = ({ priority, incoming, from, to, sport, dport }: Rule) =>
  [
    `priority ${priority}`,
    ...(incoming ? [`iif ${incoming}`] : []),
    ...(from ? [`from ${from}`] : []),
    ...(to ? [`to ${to}`] : []),
    ...(sport ? [`sport ${sport}`] : []),
    ...(dport ? [`dport ${dport}`] : []),
  ].join(' ');

/** Makes a table of ours hold exactly these routes and rules, adding before it deletes. */
export function routingCommands({ id, routes, rules }: RouteTable, network: Network): Command[] {
  const liveRoutes = network.routes.filter(
    each => each.table === `${id}` && !each.dst.includes(':'),
  );
  const byCidr = Map.groupBy(liveRoutes, cidrOf);
  const wanted = new Set(routes.map(route => route.cidr));
  const liveRules = network.rules
    .filter(each => each.table === `${id}`)
    .map(each => selectorOf(toRule(each)));
  const wantedRules = rules.map(selectorOf);

  return [
    ...routes
      .filter(route => !byCidr.get(route.cidr)?.some(live => isSame(route, live)))
      .map(route => replaceRoute(route, id)),
    ...liveRoutes
      .filter(live => !wanted.has(cidrOf(live)))
      .map(live => ['route', 'delete', live.type ?? 'unicast', cidrOf(live), 'table', id]),
    ...wantedRules
      .filter(rule => !liveRules.includes(rule))
      .map(rule => ['rule', 'add', rule, 'table', id, 'protocol', PROTOCOL]),
    ...liveRules
      .filter(rule => !wantedRules.includes(rule))
      .map(rule => ['rule', 'delete', rule, 'table', id]),
  ];
}
