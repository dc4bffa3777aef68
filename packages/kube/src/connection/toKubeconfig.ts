import { KubeConnection } from './KubeConnection';
import { proxyFor } from './proxyFor';

const base64 = (text?: string) => text && Buffer.from(text).toString('base64');

/** A kubeconfig with this one connection, for programs such as Helm. */
export function toKubeconfig(connection: KubeConnection): string {
  const name = 'atoll';
  const cluster = {
    server: connection.server,
    'certificate-authority-data': base64(connection.ca),
    'tls-server-name': connection.serverName,
    'proxy-url': proxyFor(connection)?.href,
  };
  const user = {
    token: connection.token,
    tokenFile: connection.tokenFile,
    'client-certificate-data': base64(connection.clientCertificate),
    'client-key-data': base64(connection.clientKey),
  };
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  });
}
