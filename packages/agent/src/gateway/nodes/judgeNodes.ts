import { NodeChecks, outermostCidrs } from '@atoll/broker';
import { MAX_LISTED, NodeReport } from '../../probes/messages';

/** Longer than a route agent's restart or a failover takes. */
const PATIENCE_MS = 10_000;
/** A node is ready before its route agent's image is there. */
const NEW_NODE_MS = 20_000;
const MAX_SUBNETS = 256;

/** Times are on the gateway's own clock. */
export interface HeardNode {
  name: string;
  /** Missing for a node that was there when the gateway started. */
  appearedAt?: number;
  last?: { report: NodeReport; at: number };
  /** When it last said that its way is open. */
  openAt?: number;
}

export interface Hearing {
  nodes: HeardNode[];
  startedAt: number;
  /** Since when another member answers. Without one, no node has anything to prove. */
  checkableSince?: number;
  now: number;
}

type Fault = NodeChecks['faults'][number];
const WORST_FIRST: Fault['state'][] = ['Cut', 'Silent', 'Unproven'];

function faultOf(
  { appearedAt, last, openAt }: HeardNode,
  { startedAt, checkableSince, now }: Hearing,
): Fault['state'] | undefined {
  const isNew = appearedAt !== undefined && now - appearedAt < NEW_NODE_MS;
  if (isNew && openAt === undefined) return undefined;
  if (now - (last?.at ?? startedAt) > PATIENCE_MS) return 'Silent';
  if (checkableSince === undefined) return undefined;
  if (now - Math.max(openAt ?? checkableSince, checkableSince) > PATIENCE_MS) return 'Cut';
  return openAt === undefined ? 'Unproven' : undefined;
}

/** A node counts as working only once it has shown that, and for as long as it goes on showing it. */
export function judgeNodes(hearing: Hearing): NodeChecks {
  const faults = hearing.nodes
    .flatMap(node => {
      const state = faultOf(node, hearing);
      return state ? { node: node.name, state } : [];
    })
    .sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  const reports = hearing.nodes.flatMap(node => node.last?.report ?? []);
  return {
    total: hearing.nodes.length,
    failing: faults.length,
    faults: faults.slice(0, MAX_LISTED),
    subnets: outermostCidrs([...new Set(reports.flatMap(each => each.subnets))]).slice(
      0,
      MAX_SUBNETS,
    ),
    strays: [...new Set(reports.flatMap(each => each.strays))].sort().slice(0, MAX_LISTED),
  };
}
