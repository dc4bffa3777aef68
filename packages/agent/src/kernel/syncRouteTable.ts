import { messageOf } from '@atoll/kube';
import { RouteTable } from './layout';
import { run, show } from './run';

export interface Route {
  cidr: string;
  device: string;
  via?: string;
}

interface LiveRoute {
  dst: string;
  dev?: string;
  gateway?: string;
}

/** iproute2 prints a host route without its length. */
const cidrOf = ({ dst }: LiveRoute) => (/^[\d.]+$/.test(dst) ? `${dst}/32` : dst);

/** Makes a table of ours hold exactly these routes, adding before it deletes. */
export async function syncRouteTable(table: RouteTable, routes: Route[]): Promise<void> {
  const live = new Map((await readRoutes(table)).map(route => [cidrOf(route), route]));
  for (const { cidr, device, via } of routes) {
    const found = live.get(cidr);
    live.delete(cidr);
    if (found?.dev === device && found.gateway === via) continue;
    const nextHop = via ? ['via', via, 'dev', device, 'onlink'] : ['dev', device];
    await run('ip', ['route', 'replace', cidr, ...nextHop, 'table', table.id]);
  }
  for (const cidr of live.keys()) await run('ip', ['route', 'delete', cidr, 'table', table.id]);
  await ensureRule(table);
}

async function readRoutes({ id }: RouteTable): Promise<LiveRoute[]> {
  try {
    return await show<LiveRoute>('ip', ['-4', 'route', 'show', 'table', id]);
  } catch (error) {
    // The kernel makes a table with its first route.
    if (messageOf(error).includes('table does not exist')) return [];
    throw error;
  }
}

async function ensureRule({ id, priority, incoming }: RouteTable): Promise<void> {
  const rules = await show<{ priority: number; iif?: string }>('ip', ['rule', 'show', 'table', id]);
  if (rules.some(rule => rule.priority === priority && rule.iif === incoming)) return;
  const match = incoming ? ['iif', incoming] : [];
  await run('ip', ['rule', 'add', 'priority', priority, ...match, 'table', id]);
}
