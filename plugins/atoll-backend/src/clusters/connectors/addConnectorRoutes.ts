import { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import { pipeline } from 'node:stream';
import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { AuthService, LoggerService } from '@backstage/backend-plugin-api';
import { createWebSocketStream, WebSocket, WebSocketServer } from 'ws';
import { OnboardingParts } from '../onboarding/onboardCluster';
import { hashSecret } from '../registration/ConnectorRecords';
import { FailedAttempts } from '../registration/FailedAttempts';
import { joinCluster } from '../registration/joinCluster';
import { turnAway } from '../webSockets/turnAway';
import { AddWebSocketRoute } from '../webSockets/webSocketRoutes';
import { ConnectorTunnel } from './ConnectorTunnel';
import { MAX_FRAME_BYTES, RELAY_PATH, ConnectorTunnels } from './ConnectorTunnels';

const MIN_KEY_LENGTH = 32;

/** A load balancer sent the connector here, so other replicas can come here too. */
function addressReachedBy({ socket }: IncomingMessage): string {
  const host = socket.localAddress?.replace(/^::ffff:/, '') ?? '';
  return `${'encrypted' in socket ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${socket.localPort}`;
}

/** The WebSockets on which connectors dial in, and on which replicas reach each other's connectors. */
export function addConnectorRoutes(
  parts: OnboardingParts & { connectorTunnels: ConnectorTunnels },
  {
    addRoute,
    auth,
    logger,
  }: { addRoute: AddWebSocketRoute; auth: AuthService; logger: LoggerService },
): void {
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    clientTracking: false,
  });

  const failures = new FailedAttempts();
  // Behind a load balancer, a connector shares its address with whoever floods the hub.
  const provenKeys = new Set<string>();

  addRoute(`${API_PREFIX}/tunnel`, async ({ request, socket, head }) => {
    const key = String(request.headers['x-atoll-key']);
    const keyHash = hashSecret(key);
    const { remoteAddress } = request.socket;
    if (failures.areTooMany(remoteAddress) && !provenKeys.has(keyHash))
      return turnAway(socket, '429 Too Many Requests');
    const token = await parts.connectors.findJoinToken(
      hashSecret(String(request.headers['x-atoll-join-token'])),
    );
    const known = (await parts.connectors.find({ key_hash: keyHash }))?.cluster;
    const cluster = known ?? token?.cluster;
    if (!cluster || key.length < MIN_KEY_LENGTH) {
      provenKeys.delete(keyHash);
      failures.count(remoteAddress);
      return turnAway(socket, '401 Unauthorized');
    }

    async function serve(webSocket: WebSocket) {
      const tunnel = await ConnectorTunnel.over(webSocket);
      try {
        if (token) {
          await joinCluster(parts, tunnel, token, keyHash).catch((error: unknown) => {
            // A wrong command must not cost a cluster the connection that it has.
            if (!known) throw error;
          });
        }
        const name = (await parts.connectors.find({ key_hash: keyHash }))?.cluster;
        if (!name) throw new Error('Its cluster has been removed');
        await parts.connectorTunnels.add(
          name,
          tunnel,
          parts.config.replicaUrl ?? addressReachedBy(request),
        );
        provenKeys.add(keyHash);
        await tunnel.ask('/accepted');
      } catch (error) {
        logger.warn(`The connector of ${cluster} is refused: ${messageOf(error)}`);
        await tunnel.ask('/refused', messageOf(error)).catch(() => {});
        tunnel.close();
      }
    }
    server.handleUpgrade(
      request,
      socket,
      head,
      webSocket => void serve(webSocket).catch(() => webSocket.terminate()),
    );
  });

  addRoute(RELAY_PATH, async ({ request, socket, head }) => {
    const [, token] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const credentials = token && (await auth.authenticate(token).catch(() => undefined));
    if (!credentials) return turnAway(socket, '401 Unauthorized');
    const isReplica =
      auth.isPrincipal(credentials, 'service') && credentials.principal.subject === 'plugin:atoll';
    if (!isReplica) return turnAway(socket, '403 Forbidden');
    const tunnel = parts.connectorTunnels.here(String(request.headers['x-atoll-cluster']));
    if (!tunnel) return turnAway(socket, '404 Not Found');
    const far = tunnel.open().on('error', () => socket.destroy());
    socket.once('close', () => far.destroy());
    server.handleUpgrade(request, socket, head, webSocket => {
      const near = createWebSocketStream(webSocket);
      pipeline(near, far, near, () => webSocket.terminate());
    });
  });
}
