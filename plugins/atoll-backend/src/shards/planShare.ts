import { clamp } from 'lodash';

export interface ShareFacts {
  self: string;
  replicas: string[];
  /** By shard. One whose holder is not among the replicas is free. */
  holders: (string | null)[];
  /** A shard with work under way is not given away. */
  isBusy(shard: number): boolean;
}

/** Closing a fleet's watches all at once would stall a replica for longer than its lease. */
const MOST_GIVEN = 16;

/** What one replica takes and gives, so that all come to an even share and no two take the same. */
export function planShare({ self, replicas, holders, isBusy }: ShareFacts) {
  const shards = [...holders.keys()];
  const free = shards.filter(shard => !replicas.includes(holders[shard] ?? ''));
  for (const [rank, name] of replicas.toSorted().entries()) {
    const share = Math.ceil((holders.length - rank) / replicas.length);
    const own = shards.filter(shard => holders[shard] === name);
    const take = free.splice(0, Math.max(share - own.length, 0));
    if (name !== self) continue;
    const surplus = clamp(own.length - share, 0, MOST_GIVEN);
    const give = own.filter(shard => !isBusy(shard)).slice(0, surplus);
    return { take, give, isEven: own.length === share };
  }
  return { take: [], give: [], isEven: false };
}
