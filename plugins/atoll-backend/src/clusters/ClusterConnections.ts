import { clusterKind, formerClusterKind } from '@atoll/backstage-plugin-atoll-common';
import { isSame, KubeClient, KubeConnection } from '@atoll/kube';
import { NotFoundError } from '@backstage/errors';
import { CredentialStore } from '../credentials/CredentialStore';
import { ResourceChange } from '../store/ResourceCache';
import { Store } from '../store/Store';
import { LoopbackPort } from './connectors/LoopbackPort';
import { THROUGH_CONNECTOR, ConnectorTunnels } from './connectors/ConnectorTunnels';

interface Open {
  stored: KubeConnection;
  client: KubeClient;
}

/** One client, and so one connection, for each cluster. */
export class ClusterConnections {
  readonly #open = new Map<string, Promise<Open>>();
  /** These outlive a change of token, since a running Helm may be using one. */
  readonly #ports = new Map<string, LoopbackPort>();
  readonly #refreshing = new Map<string, Promise<void>>();
  #closed = false;
  #unfollow?: () => void;

  constructor(
    private readonly credentials: CredentialStore,
    private readonly connectorTunnels: ConnectorTunnels,
  ) {}

  async client(cluster: string): Promise<KubeClient> {
    await this.#refreshing.get(cluster);
    if (this.#closed) throw new Error('This replica has stopped working on clusters');
    const open = this.#open.get(cluster) ?? this.#connect(cluster);
    this.#open.set(cluster, open);
    return (await open).client;
  }

  /** A credential changes only together with its cluster's intent. */
  follow({ cache: { events } }: Store, onReplaced?: (cluster: string) => void): void {
    const onChange = ({ before, after }: ResourceChange) => {
      const cluster = after ?? before;
      if (
        (cluster?.kind !== clusterKind.kind && cluster?.kind !== formerClusterKind.kind) ||
        before?.metadata.resourceVersion === after?.metadata.resourceVersion
      )
        return;
      const { name } = cluster.metadata;
      const earlier = this.#refreshing.get(name);
      const refreshed = (async () => {
        await earlier;
        if (await this.#refresh(name)) onReplaced?.(name);
      })();
      this.#refreshing.set(name, refreshed);
    };
    events.on('change', onChange);
    this.#unfollow = () => events.off('change', onChange);
  }

  /** Drops a client whose credential is no longer the stored one. False if it was still good. */
  async #refresh(cluster: string): Promise<boolean> {
    const open = await this.#open.get(cluster)?.catch(() => undefined);
    const stored = await this.credentials.read(cluster).catch(() => null);
    if (open && isSame(open.stored, stored)) return false;
    if (open) this.#open.delete(cluster);
    open?.client.close();
    if (stored !== null && stored?.server !== THROUGH_CONNECTOR) {
      this.connectorTunnels.drop(cluster);
      this.#ports.get(cluster)?.close();
      this.#ports.delete(cluster);
    }
    return true;
  }

  /** Closes the others, until they are asked for again. */
  keepOnly(isKept: (cluster: string) => boolean): void {
    for (const [cluster, pending] of this.#open) {
      if (isKept(cluster)) continue;
      pending.then(open => open.client.close()).catch(() => {});
      this.#open.delete(cluster);
      this.#ports.get(cluster)?.close();
      this.#ports.delete(cluster);
    }
  }

  close(): void {
    this.#closed = true;
    this.#unfollow?.();
    this.keepOnly(() => false);
    for (const port of this.#ports.values()) port.close();
  }

  async #connect(cluster: string): Promise<Open> {
    try {
      const stored = await this.credentials.read(cluster);
      if (!stored) throw new NotFoundError(`Cluster "${cluster}" has not joined`);
      if (stored.server !== THROUGH_CONNECTOR) return { stored, client: new KubeClient(stored) };

      const port =
        this.#ports.get(cluster) ?? new LoopbackPort(() => this.connectorTunnels.open(cluster));
      this.#ports.set(cluster, port);
      return { stored, client: new KubeClient({ ...stored, server: await port.url }) };
    } catch (error) {
      this.#open.delete(cluster);
      throw error;
    }
  }
}
