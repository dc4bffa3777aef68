import { join } from 'node:path';
import { LAB_USERS } from '../clusters/labUsers';
import { ROOT } from './buildPortal';

export interface PortalSettings {
  dir: string;
  port: number;
  encryptionKey: string;
  agentImage: string;
  hubUrl?: string;
}

/** What the lab adds to `app-config.yaml`. The demo sign-in and its users exist only here. */
export function portalConfig({ dir, port, encryptionKey, agentImage, hubUrl }: PortalSettings) {
  const baseUrl = `http://localhost:${port}`;
  const files = [join(import.meta.dirname, 'org.yaml'), join(ROOT, 'catalog-info.yaml')];
  return {
    app: { baseUrl },
    backend: {
      baseUrl,
      listen: { host: '127.0.0.1', port },
      database: { connection: { directory: join(dir, 'database') } },
      csp: { 'upgrade-insecure-requests': false },
    },
    auth: {
      providers: { demo: { users: LAB_USERS } },
      // So that the token in `.atoll/env` lasts a working day.
      backstageTokenExpiration: { hours: 24 },
    },
    catalog: { locations: files.map(target => ({ type: 'file', target })) },
    search: {
      collators: { catalog: { schedule: { frequency: { seconds: 30 }, timeout: { minutes: 5 } } } },
    },
    atoll: {
      encryptionKeys: [encryptionKey],
      agentImage,
      registration: { hubUrl },
      extensions: [{ name: 'hello', source: { folder: join(import.meta.dirname, 'hello-chart') } }],
      lifecycle: { hostedControlPlanes: { enabled: true } },
    },
  };
}
