import { Provisioner } from '@atoll/backstage-plugin-atoll-node';
import { CatalogService } from '@backstage/plugin-catalog-node';
import { GroupTree } from './access/GroupTree';
import { ClusterConnections } from './clusters/ClusterConnections';
import { ClusterConfig } from './clusters/readClusterConfig';
import { ConnectorRecords } from './clusters/registration/ConnectorRecords';
import { Tunnels } from './clusters/tunnels/Tunnels';
import { CredentialStore } from './credentials/CredentialStore';
import { SecretStore } from './credentials/SecretStore';
import { Helm } from './extensions/Helm';
import { KindRegistry } from './kinds/KindRegistry';
import { HubMetrics } from './metrics/HubMetrics';
import { WriteFence } from './recovery/WriteFence';
import { Store } from './store/Store';

/** The parts that one replica's routes and reconcilers share. */
export interface Hub {
  store: Store;
  registry: KindRegistry;
  catalog: CatalogService;
  groups: GroupTree;
  helm: Helm;
  credentials: CredentialStore;
  secrets: SecretStore;
  metrics: HubMetrics;
  /** Missing without the lifecycle module. */
  provisioner?: Provisioner;
  connectors: ConnectorRecords;
  tunnels: Tunnels;
  /** For requests. Reconcilers get theirs from their context. */
  connections: ClusterConnections;
  fence: WriteFence;
  config: ClusterConfig;
}
