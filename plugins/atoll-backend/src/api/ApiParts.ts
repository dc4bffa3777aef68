import { AuthService, DiscoveryService } from '@backstage/backend-plugin-api';
import { AccessResolver } from '../access/AccessResolver';
import { Audit } from '../history/auditTo';
import { Hub } from '../Hub';

export interface ApiParts extends Hub {
  access: AccessResolver;
  audit: Audit;
  auth: AuthService;
  discovery: DiscoveryService;
  /** Aborts when the hub stops, which ends the requests that wait for a change. */
  stopping: AbortSignal;
}
