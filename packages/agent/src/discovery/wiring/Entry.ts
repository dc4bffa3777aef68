import { ZONE } from '../../dns/zone';
import { DnsConfig } from './DnsConfig';

/** A JSON merge patch. */
export type Patch = { data: Record<string, string | null> } | { spec: Record<string, unknown> };

/** Atoll's entry in one object. `add` and `remove` give nothing when there is nothing to change. */
export interface Entry {
  /** Why adding it would do harm, or nothing if it is safe. */
  obstacle(config: DnsConfig): string | undefined;
  add(config: DnsConfig, address: string): Patch | undefined;
  remove(config: DnsConfig, address: string): Patch | undefined;
}

/** CoreDNS does not start with a zone defined twice, which would take the cluster's DNS down. */
export const foreignEntry = (owner: string) =>
  `${owner} has an entry for ${ZONE} that is not Atoll's`;

export const isTheZone = (name: string) => name.toLowerCase().replace(/\.$/, '') === ZONE;
