import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { KubeConnection } from './KubeConnection';

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** The connection of a pod to its own cluster. */
export function inClusterConnection(): KubeConnection {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  if (!host || !port) {
    throw new Error('KUBERNETES_SERVICE_HOST is not set: this program must run in a pod');
  }
  return {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    ca: readFileSync(`${SERVICE_ACCOUNT}/ca.crt`, 'utf8'),
    // On a new node, a connection that begins before kube-proxy has its rules never gets them.
    redialAfterMs: 1_000,
    tokenFile: `${SERVICE_ACCOUNT}/token`,
  };
}
