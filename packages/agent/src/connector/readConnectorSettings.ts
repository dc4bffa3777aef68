import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { giveUpBinding, inClusterConnection } from '@atoll/kube';

const SECRET = '/var/run/atoll/connector';

export interface ConnectorSettings {
  hubUrl: string;
  hubCa?: string;
  proxyUrl?: string;
  /** By which the hub knows this connector once it has joined. */
  key: string;
  joinToken: string;
  apiServer: { host: string; port: number };
  /** With which the hub makes its own account when the cluster joins. */
  credential(): Promise<{ ca?: string; token?: string }>;
  dropRights(): Promise<void>;
}

export function readConnectorSettings(): ConnectorSettings {
  const read = (key: string) => readFileSync(`${SECRET}/${key}`, 'utf8');
  const { ca, tokenFile = '' } = inClusterConnection();
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port } = process.env;
  return {
    hubUrl: read('hubUrl'),
    hubCa: read('hubCa') || undefined,
    proxyUrl: read('proxyUrl') || undefined,
    key: read('key'),
    joinToken: read('joinToken'),
    apiServer: { host, port: Number(port) },
    dropRights: () => giveUpBinding(inClusterConnection(), 'atoll-connector-join'),
    credential: async () => ({ ca, token: (await readFile(tokenFile, 'utf8')).trim() }),
  };
}
