import { json } from 'node:stream/consumers';
import atollPlugin from '@atoll/backstage-plugin-atoll-backend';
import governance from '@atoll/backstage-plugin-atoll-backend-module-governance';
import lifecycle from '@atoll/backstage-plugin-atoll-backend-module-lifecycle';
import mesh from '@atoll/backstage-plugin-atoll-backend-module-mesh';
import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { createBackend } from '@backstage/backend-defaults';
import { rootHttpRouterServiceFactory } from '@backstage/backend-defaults/rootHttpRouter';
import {
  coreServices,
  createBackendPlugin,
  createServiceFactory,
} from '@backstage/backend-plugin-api';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import { ResponseError } from '@backstage/errors';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { freePort, runAtollctl } from '../../lab';

export const ENCRYPTION_KEY = 'a key that only these tests ever use';

const GROUPS = {
  'user:default/admin': ['group:default/platform'],
  'user:default/second-admin': ['group:default/platform'],
  'user:default/owner': ['group:default/team-shop'],
  'user:default/intern': ['group:default/interns'],
};

/** A stand-in for the catalog's groups. Backstage's test utilities stand in for the sign-in. */
const userInfoOf = hub =>
  createServiceFactory({
    service: coreServices.userInfo,
    deps: {},
    factory: () => ({
      async getUserInfo({ principal: { userEntityRef } }) {
        if (hub.isSignInDown)
          throw await ResponseError.fromResponse(new Response('', { status: 500 }));
        const groups = GROUPS[userEntityRef] ?? [];
        return { userEntityRef, ownershipEntityRefs: [userEntityRef, ...groups] };
      },
    }),
  });

export const sqliteIn = directory => ({ client: 'better-sqlite3', connection: { directory } });

export const postgresAt = ({ host, port, user, password }) => ({
  client: 'pg',
  connection: { host, port, user, password },
});

/** The real plugin with its modules, over HTTP and on a real database. */
export class TestHub {
  constructor({ database, atoll = {}, features = [], auth }) {
    Object.assign(this, { database, atoll, features, auth });
    /** What the stand-in for the notifications plugin was asked to send. */
    this.notifications = [];
    this.log = [];
    this.modules = [governance, lifecycle, mesh];
    this.requestBodies = [];
    /** What the stand-in for the catalog has. Without it, the catalog is down. */
    this.entities = [];
    /** Those of the catalog's users, by reference. */
    this.relations = {};
  }

  async start() {
    this.port ??= await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    const notifications = createBackendPlugin({
      pluginId: 'notifications',
      register: env =>
        env.registerInit({
          deps: { httpRouter: coreServices.httpRouter },
          init: async ({ httpRouter }) =>
            httpRouter.use(async (request, response) => {
              const { recipients, payload } = await json(request);
              this.notifications.push({ to: recipients.entityRef, ...payload });
              response.json([]);
            }),
        }),
    });
    const entities = async () => this.entities ?? Promise.reject(new Error('The catalog is down'));
    const catalog = createServiceFactory({
      service: catalogServiceRef,
      deps: {},
      factory: () => ({
        getEntities: async ({ filter }) => ({
          items: (await entities()).filter(each => each.kind === filter.kind),
        }),
        getEntitiesByRefs: async ({ entityRefs }) => ({
          items: entityRefs.map(ref =>
            ref.includes('misspelt') ? undefined : { relations: this.relations[ref] },
          ),
        }),
      }),
    });
    const record = (...line) => void this.log.push(JSON.stringify(line));
    const recorder = {
      debug: record,
      info: record,
      warn: record,
      error: record,
      child: () => recorder,
    };
    const logger = createServiceFactory({
      service: coreServices.rootLogger,
      deps: {},
      factory: () => recorder,
    });
    const httpRouter = rootHttpRouterServiceFactory({
      configure: ({ app, applyDefaults }) => {
        app.use((request, response, next) => {
          response.once('finish', () => this.requestBodies.push(request.body));
          next();
        });
        applyDefaults();
      },
    });
    const backend = {
      database: this.database,
      baseUrl: this.url,
      listen: { host: '127.0.0.1', port: this.port },
    };
    const atoll = {
      encryptionKeys: [ENCRYPTION_KEY],
      access: {
        admins: ['group:default/platform'],
        auditors: ['user:default/auditor'],
        groupRefresh: '1s',
      },
      agentImage: 'atoll.local/agent:unbuilt',
      ...this.atoll,
    };
    this.backend = createBackend();
    for (const feature of [
      ...[
        atollPlugin,
        ...this.modules,
        httpRouter,
        logger,
        userInfoOf(this),
        notifications,
        catalog,
      ],
      ...(this.auth ?? [mockServices.auth.factory(), mockServices.httpAuth.factory()]),
      ...this.features,
      mockServices.rootConfig.factory({ data: { backend, atoll } }),
    ]) {
      this.backend.add(feature);
    }
    await this.backend.start().catch(async error => {
      await this.stop();
      throw error;
    });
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

  atollctl(line, input, user = 'admin') {
    return runAtollctl({ url: this.url, token: this.tokenOf(user) }, line.split(' '), input);
  }

  proxy(user, cluster, path, init) {
    const headers = { authorization: `Bearer ${this.tokenOf(user)}` };
    return fetch(`${this.url}/api/atoll/v1alpha1/clusters/${cluster}/proxy${path}`, {
      ...init,
      headers,
    });
  }

  as(user) {
    const authorization = `Bearer ${this.tokenOf(user)}`;
    return new AtollClient({
      baseUrl: async () => `${this.url}/api/atoll`,
      fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, authorization } }),
    });
  }
}
