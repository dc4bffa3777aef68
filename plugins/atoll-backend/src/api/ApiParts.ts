import { AccessResolver } from '../access/AccessResolver';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { CredentialStore } from '../credentials/CredentialStore';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';

export interface ApiParts {
  store: Store;
  registry: KindRegistry;
  credentials: CredentialStore;
  connections: ClusterConnections;
  access: AccessResolver;
  /** Aborts when the hub stops, which ends the requests that wait for a change. */
  stopping: AbortSignal;
}
