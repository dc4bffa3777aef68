import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import { AuthService } from '@backstage/backend-plugin-api';
import { createWebSocketStream, WebSocket } from 'ws';
import { PLUGIN_PATH } from '../pluginPath';
import { ConnectorRecords } from '../registration/ConnectorRecords';
import { ConnectorTunnel } from './ConnectorTunnel';

/** Stands for the address in a registered cluster's stored credential. */
export const THROUGH_CONNECTOR = 'tunnel';
export const RELAY_PATH = `${API_PREFIX}/tunnel/relay`;
export const MAX_FRAME_BYTES = 2 ** 20;

const RELAY_TIMEOUT_MS = 5_000;

/** Reaches a registered cluster through its tunnel, at this replica or by way of another. */
export class ConnectorTunnels {
  readonly #here = new Map<string, ConnectorTunnel>();

  constructor(
    private readonly connectors: ConnectorRecords,
    private readonly auth: AuthService,
  ) {}

  async add(cluster: string, tunnel: ConnectorTunnel, replicaUrl: string): Promise<void> {
    this.drop(cluster);
    this.#here.set(cluster, tunnel);
    void tunnel.closed.then(() => this.#here.get(cluster) === tunnel && this.#here.delete(cluster));
    await this.connectors.noteReplica(cluster, replicaUrl);
  }

  here(cluster: string): ConnectorTunnel | undefined {
    return this.#here.get(cluster);
  }

  async open(cluster: string): Promise<Duplex> {
    return this.here(cluster)?.open() ?? this.#relay(cluster);
  }

  drop(cluster: string): void {
    this.here(cluster)?.close();
  }

  stop(): void {
    for (const tunnel of this.#here.values()) tunnel.close();
  }

  async #relay(cluster: string): Promise<Duplex> {
    const replica = (await this.connectors.find({ cluster }))?.replica_url;
    if (!replica) throw new Error(`${cluster} has no tunnel`);
    const { token } = await this.auth.getPluginRequestToken({
      onBehalfOf: await this.auth.getOwnServiceCredentials(),
      targetPluginId: 'atoll',
    });
    const socket = new WebSocket(`${replica}${PLUGIN_PATH}${RELAY_PATH}`, {
      headers: { authorization: `Bearer ${token}`, 'x-atoll-cluster': cluster },
      handshakeTimeout: RELAY_TIMEOUT_MS,
      maxPayload: MAX_FRAME_BYTES,
    });
    await once(socket, 'open');
    return createWebSocketStream(socket);
  }
}
