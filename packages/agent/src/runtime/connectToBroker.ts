import { readFileSync } from 'node:fs';
import { KubeClient } from '@atoll/kube';
import { Broker } from './Agent';

const SECRET_MOUNT = '/etc/atoll/broker';

export function connectToBroker(): Broker {
  const read = (key: string) => readFileSync(`${SECRET_MOUNT}/${key}`, 'utf8').trim();
  return {
    namespace: read('namespace'),
    client: new KubeClient({
      server: read('server'),
      ca: read('ca.crt') || undefined,
      tokenFile: `${SECRET_MOUNT}/token`,
    }),
  };
}
