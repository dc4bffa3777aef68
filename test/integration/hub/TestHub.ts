import atollPlugin from '@atoll/backstage-plugin-atoll-backend';
import governance from '@atoll/backstage-plugin-atoll-backend-module-governance';
import mesh from '@atoll/backstage-plugin-atoll-backend-module-mesh';
import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { databaseServiceFactory } from '@backstage/backend-defaults/database';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';
import { mockCredentials, mockServices, startTestBackend } from '@backstage/backend-test-utils';

export const ENCRYPTION_KEY = 'a key that only these tests ever use';

const GROUPS = {
  'user:default/admin': ['group:default/platform'],
  'user:default/second-admin': ['group:default/platform'],
  'user:default/owner': ['group:default/team-shop'],
};

/** A stand-in for the catalog's groups. Backstage's test utilities stand in for the sign-in. */
const userInfo = createServiceFactory({
  service: coreServices.userInfo,
  deps: {},
  factory: () => ({
    getUserInfo: async ({ principal: { userEntityRef } }) => ({
      userEntityRef,
      ownershipEntityRefs: [userEntityRef, ...(GROUPS[userEntityRef] ?? [])],
    }),
  }),
});

export const sqliteIn = directory => ({ client: 'better-sqlite3', connection: { directory } });

export const postgresAt = ({ host, port, user, password }) => ({
  client: 'pg',
  connection: { host, port, user, password },
});

/** The real plugin with its modules, over HTTP and on a real database. */
export class TestHub {
  constructor({ database, atoll = {}, features = [] }) {
    Object.assign(this, { database, atoll, features });
  }

  async start() {
    const atoll = {
      encryptionKeys: [ENCRYPTION_KEY],
      access: { admins: ['group:default/platform'], auditors: ['user:default/auditor'] },
      mesh: { agentImage: 'atoll.local/agent:unbuilt' },
      ...this.atoll,
    };
    this.backend = await startTestBackend({
      features: [
        ...[atollPlugin, governance, mesh, databaseServiceFactory, userInfo, ...this.features],
        mockServices.rootConfig.factory({ data: { backend: { database: this.database }, atoll } }),
      ],
    });
    this.url = `http://127.0.0.1:${this.backend.server.port()}`;
    return this;
  }

  async stop() {
    await this.backend?.stop();
    this.backend = undefined;
  }

  async restart(atoll = this.atoll) {
    await this.stop();
    this.atoll = atoll;
    await this.start();
  }

  tokenOf(user) {
    return user === 'service'
      ? mockCredentials.service.token()
      : mockCredentials.user.token(`user:default/${user}`);
  }

  as(user) {
    const authorization = `Bearer ${this.tokenOf(user)}`;
    return new AtollClient({
      baseUrl: async () => `${this.url}/api/atoll`,
      fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, authorization } }),
    });
  }
}
