import { Resolver } from 'node:dns/promises';
import { ZONE } from '../../dns/zone';

/** Asks this pod's own name server, which is the cluster's DNS. */
export function zoneResolves(): Promise<boolean> {
  return new Resolver({ timeout: 1_000, tries: 3 }).resolveTxt(`dns-version.${ZONE}.`).then(
    () => true,
    () => false,
  );
}
