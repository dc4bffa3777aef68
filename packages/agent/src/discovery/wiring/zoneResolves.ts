import { Resolver } from 'node:dns/promises';
import { ZONE } from '../../dns/zone';

const PATIENCE_MS = 1_500;

/** Asks `server` once. Without one it asks this pod's own name server, which is the cluster's DNS. */
export async function zoneResolves(server?: string): Promise<boolean> {
  const resolver = new Resolver({ timeout: PATIENCE_MS, tries: 1 });
  if (server) resolver.setServers([server]);
  // The resolver's own timeout is for each name server, and it rounds up.
  const timer = setTimeout(() => resolver.cancel(), PATIENCE_MS);
  try {
    await resolver.resolveTxt(`dns-version.${ZONE}.`);
    return true;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}
