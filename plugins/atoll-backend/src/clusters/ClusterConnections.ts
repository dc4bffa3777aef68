import { ClusterClients } from '@atoll/backstage-plugin-atoll-node';
import { KubeClient, KubeConnection } from '@atoll/kube';
import { NotFoundError } from '@backstage/errors';
import { CredentialStore } from '../credentials/CredentialStore';
import { isSame } from '../resources/nextResource';
import { LoopbackPort } from './tunnels/LoopbackPort';
import { THROUGH_TUNNEL, Tunnels } from './tunnels/Tunnels';

interface Open {
  stored: KubeConnection;
  client: KubeClient;
}

/** One client, and so one connection, for each cluster. */
export class ClusterConnections implements ClusterClients {
  readonly #open = new Map<string, Promise<Open>>();
  /** These outlive a change of token, since a running Helm may be using one. */
  readonly #ports = new Map<string, LoopbackPort>();
  #closed = false;

  constructor(
    private readonly credentials: CredentialStore,
    private readonly tunnels: Tunnels,
  ) {}

  async client(cluster: string): Promise<KubeClient> {
    if (this.#closed) throw new Error('The hub is stopping');
    const open = this.#open.get(cluster) ?? this.#connect(cluster);
    this.#open.set(cluster, open);
    return (await open).client;
  }

  /** Drops a client whose credential is no longer the stored one. False if it was still good. */
  async refresh(cluster: string): Promise<boolean> {
    const open = await this.#open.get(cluster)?.catch(() => undefined);
    const stored = await this.credentials.read(cluster).catch(() => null);
    if (open && isSame(open.stored, stored)) return false;
    if (open) this.#open.delete(cluster);
    open?.client.close();
    if (stored !== null && stored?.server !== THROUGH_TUNNEL) {
      this.tunnels.drop(cluster);
      this.#ports.get(cluster)?.close();
      this.#ports.delete(cluster);
    }
    return true;
  }

  close(): void {
    this.#closed = true;
    for (const pending of this.#open.values()) {
      pending.then(open => open.client.close()).catch(() => {});
    }
    for (const port of this.#ports.values()) port.close();
  }

  async #connect(cluster: string): Promise<Open> {
    try {
      const stored = await this.credentials.read(cluster);
      if (!stored) throw new NotFoundError(`Cluster "${cluster}" has not joined`);
      if (stored.server !== THROUGH_TUNNEL) return { stored, client: new KubeClient(stored) };

      const port = this.#ports.get(cluster) ?? new LoopbackPort(() => this.tunnels.open(cluster));
      this.#ports.set(cluster, port);
      return { stored, client: new KubeClient({ ...stored, server: await port.url }) };
    } catch (error) {
      this.#open.delete(cluster);
      throw error;
    }
  }
}
