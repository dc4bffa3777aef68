import { ClusterClients } from '@atoll/backstage-plugin-atoll-node';
import { KubeClient } from '@atoll/kube';
import { NotFoundError } from '@backstage/errors';
import { CredentialStore } from '../credentials/CredentialStore';
import { isSame } from '../resources/nextResource';

/** One client, and so one connection, for each cluster. */
export class ClusterConnections implements ClusterClients {
  readonly #clients = new Map<string, Promise<KubeClient>>();
  #closed = false;

  constructor(private readonly credentials: CredentialStore) {}

  client(cluster: string): Promise<KubeClient> {
    if (this.#closed) return Promise.reject(new Error('The hub is stopping'));
    const client = this.#clients.get(cluster) ?? this.#connect(cluster);
    this.#clients.set(cluster, client);
    return client;
  }

  /** Drops a client whose credential is no longer the stored one. False if it was still good. */
  async refresh(cluster: string): Promise<boolean> {
    const client = await this.#clients.get(cluster)?.catch(() => undefined);
    const stored = await this.credentials.read(cluster).catch(() => undefined);
    if (client && isSame(client.connection, stored)) return false;
    if (client) this.#clients.delete(cluster);
    client?.close();
    return true;
  }

  close(): void {
    this.#closed = true;
    for (const pending of this.#clients.values()) {
      pending.then(client => client.close()).catch(() => {});
    }
  }

  async #connect(cluster: string): Promise<KubeClient> {
    try {
      const connection = await this.credentials.read(cluster);
      if (!connection) throw new NotFoundError(`Atoll has no credential for cluster "${cluster}"`);
      return new KubeClient(connection);
    } catch (error) {
      this.#clients.delete(cluster);
      throw error;
    }
  }
}
