import { AccessResolver } from '../access/AccessResolver';
import { Hub } from '../Hub';

export interface ApiParts extends Hub {
  access: AccessResolver;
  /** Aborts when the hub stops, which ends the requests that wait for a change. */
  stopping: AbortSignal;
}
