import { Liveness } from './Liveness';

export interface Candidate {
  node: string;
  /** From a record, for as long as the gateway has not answered. */
  term?: number;
}

type Known = Pick<Liveness, 'isReachable' | 'claim'>;

export const isUsable = ({ isReachable, claim }: Known) => isReachable && claim?.ready !== false;

/**
 * The gateway of one cluster to send to: the highest term among those in reach. All who reach the
 * same ones choose alike, so a failover waits for no election and no API server.
 */
export function chooseLeader<T extends Candidate>(
  candidates: T[],
  known: (candidate: T) => Known,
): T | undefined {
  const ranked = candidates.map(candidate => {
    const { claim } = known(candidate);
    return {
      candidate,
      usable: Number(isUsable(known(candidate))),
      term: claim?.term ?? candidate.term ?? 0,
      willing: Number(claim?.willing ?? true),
    };
  });
  return ranked.sort(
    (a, b) =>
      b.usable - a.usable ||
      b.term - a.term ||
      b.willing - a.willing ||
      (a.candidate.node < b.candidate.node ? -1 : 1),
  )[0]?.candidate;
}
