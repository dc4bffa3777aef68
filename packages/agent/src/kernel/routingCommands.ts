import { LiveRoute, Network } from './readNetwork';
import { Command } from './run';

export interface Route {
  cidr: string;
  device: string;
  via?: string;
  /** If it is less than the device's. */
  mtu?: number;
}

export interface RouteTable {
  id: number;
  routes: Route[];
  /** Those that lead to it. With `incoming`, only packets from that device do. */
  rules: { priority: number; incoming?: string }[];
}

/** iproute2 prints a host route without its length. */
const cidrOf = ({ dst }: LiveRoute) => (/^[\d.]+$/.test(dst) ? `${dst}/32` : dst);

const isSame = (route: Route, live: LiveRoute) =>
  cidrOf(live) === route.cidr &&
  live.dev === route.device &&
  live.gateway === route.via &&
  live.metrics?.[0]?.mtu === route.mtu &&
  !live.metric;

export const replaceRoute = ({ cidr, device, via, mtu }: Route, table: number): Command => [
  ...['route', 'replace', cidr, 'table', table, 'dev', device],
  ...(via ? ['via', via, 'onlink'] : []),
  ...(mtu ? ['mtu', mtu] : []),
];

/** Makes a table of ours hold exactly these routes and rules, adding before it deletes. */
export function routingCommands({ id, routes, rules }: RouteTable, network: Network): Command[] {
  const liveRoutes = network.routes.filter(
    each => each.table === `${id}` && !each.dst.includes(':'),
  );
  const liveRules = network.rules.filter(each => each.table === `${id}`);
  const byCidr = Map.groupBy(liveRoutes, cidrOf);
  const wanted = new Set(routes.map(route => route.cidr));
  const rule = (verb: string, priority: number, incoming?: string) => [
    'rule',
    verb,
    'priority',
    priority,
    ...(incoming ? ['iif', incoming] : []),
    'table',
    id,
  ];

  return [
    ...routes
      .filter(route => !byCidr.get(route.cidr)?.some(live => isSame(route, live)))
      .map(route => replaceRoute(route, id)),
    ...liveRoutes
      .filter(live => !wanted.has(cidrOf(live)))
      .map(live => ['route', 'delete', cidrOf(live), 'table', id]),
    ...liveRules
      .filter(
        live => !rules.some(each => each.priority === live.priority && each.incoming === live.iif),
      )
      .map(live => rule('delete', live.priority, live.iif)),
    ...rules
      .filter(
        each =>
          !liveRules.some(live => each.priority === live.priority && each.incoming === live.iif),
      )
      .map(each => rule('add', each.priority, each.incoming)),
  ];
}
