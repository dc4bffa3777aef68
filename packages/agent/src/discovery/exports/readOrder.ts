import { MAX_PREFERRED, PREFER_ANNOTATION, preferredClusters } from '@atoll/broker';
import { ServiceExport } from '@atoll/kube';

/**
 * The order of exporters that a ServiceExport names, and what is wrong with it. A name that is no
 * member's is left out and the rest holds, since that cluster may just have left the set.
 */
export function readOrder(
  { metadata }: ServiceExport,
  { members, isHeadless }: { members: string[]; isHeadless: boolean },
): { prefer?: string[]; problem?: string } {
  const names = preferredClusters(metadata.annotations);
  if (!names.length) return {};
  if (isHeadless) {
    return {
      problem: `${PREFER_ANNOTATION} does nothing, since a headless service's callers choose for themselves`,
    };
  }
  if (names.length > MAX_PREFERRED) {
    return {
      problem: `${PREFER_ANNOTATION} does nothing, since it names over ${MAX_PREFERRED} clusters`,
    };
  }
  const prefer = names.filter(name => members.includes(name));
  const strangers = names
    .filter(name => !prefer.includes(name))
    .map(name => `"${name.slice(0, 63)}"`);
  return {
    prefer: prefer.length ? prefer : undefined,
    problem: strangers.length
      ? `${PREFER_ANNOTATION} names what is no member of the set: ${strangers.join(', ')}`
      : undefined,
  };
}
