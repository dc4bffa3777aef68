export interface ChainRule {
  /** What deletes it. */
  id: string;
  /** Set on Atoll's own two: which way through its devices it accepts. */
  admits?: 'in' | 'out';
  /** It hands packets to another chain, as a CNI does to enforce its policies. */
  jumps: boolean;
}

export interface Admission {
  append: ('in' | 'out')[];
  /** After the appending, so that no gap opens. */
  remove: string[];
}

/**
 * Atoll's rules stand in for the chain's policy and overrule nothing else. So they come after every
 * jump, and a NetworkPolicy still has its say.
 */
export function planAdmission(rules: ChainRule[], isWanted: boolean): Admission {
  const afterJumps = rules.slice(rules.findLastIndex(rule => rule.jumps) + 1);
  const ways = isWanted ? (['in', 'out'] as const) : [];
  const kept = ways.map(way => afterJumps.findLast(rule => rule.admits === way));
  return {
    append: ways.filter((_, index) => !kept[index]),
    remove: rules.filter(rule => rule.admits && !kept.includes(rule)).map(rule => rule.id),
  };
}
