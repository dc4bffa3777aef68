import { builtinTypes, ConfigMap, hashOf } from '@atoll/kube';
import * as z from 'zod';
import { MESH_NAMESPACE } from './names';
import { brokerTypes, GrantSpec, parseRecord, RawRecord } from './records';

/** On a ConfigMap with which the hub tells a member itself of a revocation that the broker cannot take. */
export const REVOCATION_LABEL = 'atoll.dev/revocation';

const LONG_AGO = new Date(1000).toISOString();

export interface NamedGrant extends GrantSpec {
  /** Of its record. */
  name: string;
}

export interface Revocation {
  grant: string;
  /** What is left of it, if anything. */
  successor?: GrantSpec;
}

const schema = z.object({ grant: z.string(), successor: brokerTypes.grant.schema.optional() });

export function toRevocationConfigMap(revocation: Revocation): ConfigMap {
  const name = `atoll-revoked-${hashOf(revocation.grant)}`;
  return {
    ...builtinTypes.configMap,
    metadata: { namespace: MESH_NAMESPACE, name, labels: { [REVOCATION_LABEL]: 'true' } },
    data: { 'revocation.json': JSON.stringify(revocation) },
  };
}

export function parseRevocation({ data }: ConfigMap): Revocation | undefined {
  try {
    return schema.parse(JSON.parse(data?.['revocation.json'] ?? ''));
  } catch {
    return undefined;
  }
}

export const parseGrants = (records: RawRecord[]): NamedGrant[] =>
  records
    .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
    .flatMap(record => {
      const spec = parseRecord(brokerTypes.grant, record);
      return spec ? { ...spec, name: record.metadata.name } : [];
    });

/** A revoked grant counts as expired, which needs no word from the broker. */
export const withRevocations = (
  grants: NamedGrant[],
  revocations: ReadonlyMap<string, Revocation>,
): GrantSpec[] =>
  grants.flatMap(grant => {
    const revocation = revocations.get(grant.name);
    if (!revocation) return grant;
    return [
      { ...grant, expiresAt: LONG_AGO },
      ...(revocation.successor ? [revocation.successor] : []),
    ];
  });
