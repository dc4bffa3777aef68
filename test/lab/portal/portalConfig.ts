import { join } from 'node:path';
import { LAB_USERS } from '../clusters/labUsers';
import { ROOT } from './buildPortal';

export interface PortalSettings {
  dir: string;
  port: number;
  encryptionKey: string;
  agentImage: string;
  registration?: { hubUrl: string; hubCa: string };
  kubectl?: { url: string; ca: string };
}

/** What the lab adds to `app-config.yaml`. The demo sign-in and its users exist only here. */
export function portalConfig({
  dir,
  port,
  encryptionKey,
  agentImage,
  registration,
  kubectl,
}: PortalSettings) {
  const baseUrl = `http://localhost:${port}`;
  const locations = [
    { target: join(import.meta.dirname, 'org.yaml'), rules: [{ allow: ['Group', 'User'] }] },
    { target: join(ROOT, 'catalog-info.yaml') },
  ];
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
    catalog: { locations: locations.map(each => ({ type: 'file', ...each })) },
    search: {
      collators: { catalog: { schedule: { frequency: { seconds: 30 }, timeout: { minutes: 5 } } } },
    },
    atoll: {
      encryptionKeys: [encryptionKey],
      agentImage,
      registration,
      kubectl,
      extensions: [{ name: 'hello', source: { folder: join(import.meta.dirname, 'hello-chart') } }],
      lifecycle: { hostedControlPlanes: { enabled: true } },
    },
  };
}
