import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { freeCidr, MemberSpec, PROBE_RANGE, sizeOf } from '@atoll/broker';

export const DEFAULT_GLOBAL_POOL = '242.0.0.0/8';
const GATEWAYS_PER_MEMBER = 16;

/**
 * Gives a member its gateways' addresses and its global ranges, or says why it cannot.
 * @param allocated It keeps what it has in here, and gets nothing that another has.
 */
export function allocate(
  { cluster, podCidrs, serviceCidrs }: Pick<MemberSpec, 'cluster' | 'podCidrs' | 'serviceCidrs'>,
  allocated: MemberSpec[],
  {
    globalnet,
    globalPool = DEFAULT_GLOBAL_POOL,
  }: Pick<ClusterSet['spec'], 'globalnet' | 'globalPool'>,
): MemberSpec | string {
  const before = allocated.find(each => each.cluster === cluster);
  const probeCidr =
    before?.probeCidr ??
    freeCidr(
      PROBE_RANGE,
      GATEWAYS_PER_MEMBER,
      allocated.flatMap(each => each.probeCidr ?? []),
    );
  if (!probeCidr) return `A set has room for ${sizeOf(PROBE_RANGE) / GATEWAYS_PER_MEMBER} members`;
  const member = { cluster, podCidrs, serviceCidrs, probeCidr };
  if (!globalnet) return member;

  const taken = allocated.flatMap(each => each.globalCidrs ?? []).map(each => each.global);
  const globalCidrs = [];
  for (const local of new Set([...podCidrs, ...serviceCidrs])) {
    const global =
      before?.globalCidrs?.find(each => each.local === local)?.global ??
      freeCidr(globalPool, sizeOf(local), taken);
    if (!global) {
      return `Globalnet's pool ${globalPool} has no room left for ${local} of ${cluster}. Remove a member, narrow its ranges with spec.mesh.excludeCidrs, or make a set with a larger spec.globalPool`;
    }
    taken.push(global);
    globalCidrs.push({ local, global });
  }
  return { ...member, globalCidrs };
}
