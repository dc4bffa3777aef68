import { readFileSync } from 'node:fs';
import { builtinTypes, KubeClient, readSecretKey, WatchCache } from '@atoll/kube';
import { Broker, ClusterContext } from './Agent';

const SECRET = 'atoll-broker';

/**
 * The mounted Secret lets an agent start while its own API server is away. The token is watched
 * too, since the hub ends the old one as soon as the Secret has a new one.
 */
export function connectToBroker(
  { local, namespace }: ClusterContext,
  mount = '/etc/atoll/broker',
): Broker {
  const read = (key: string) => readFileSync(`${mount}/${key}`, 'utf8').trim();
  const mountedToken = read('token');
  const secrets = new WatchCache(local, builtinTypes.secret, {
    namespace,
    fieldSelector: `metadata.name=${SECRET}`,
  });
  return {
    namespace: read('namespace'),
    client: new KubeClient({
      server: read('server'),
      ca: read('ca.crt') || undefined,
      get token() {
        return readSecretKey(secrets.get({ namespace, name: SECRET }), 'token') ?? mountedToken;
      },
    }),
  };
}
