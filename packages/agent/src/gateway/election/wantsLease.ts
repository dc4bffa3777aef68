import { Claim } from '../../probes/messages';

// Tunnels come up some seconds apart, and that is no reason to move the traffic.
const REACH_PATIENCE_MS = 8_000;
// Its node forwards meanwhile, but follows no failover on the other side.
const AGENT_PATIENCE_MS = 60_000;

export interface Sibling {
  node: string;
  isReachable: boolean;
  /** Set while its agent answers. */
  claim?: Claim;
  silentMs: number;
}

export interface Ballot {
  node: string;
  claim: Claim;
  siblings: Sibling[];
  /** How long a sibling has reached more members than this gateway. */
  behindMs: number;
}

function isBetter(one: Claim, other: Claim): boolean {
  if (!one.ready || !other.ready) return one.ready;
  return one.reach === other.reach ? one.willing && !other.willing : one.reach > other.reach;
}

/** Whether to keep the Lease, or to take one that is free or that `holder` has let expire. */
export function wantsLease(
  { node, claim, siblings, behindMs }: Ballot,
  holder: string | undefined,
): boolean {
  const better = siblings.filter(each => each.claim && isBetter(each.claim, claim));
  if (holder === node) {
    return !better.length || (claim.ready && claim.willing && behindMs < REACH_PATIENCE_MS);
  }
  if (!claim.ready || better.some(each => each.node !== holder)) return false;

  const incumbent = siblings.find(each => each.node === holder);
  if (!incumbent?.isReachable) return true;
  // It has only lost its API server, and goes on forwarding.
  if (incumbent.claim) return isBetter(claim, incumbent.claim);
  return incumbent.silentMs > AGENT_PATIENCE_MS;
}
