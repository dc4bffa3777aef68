import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import {
  atollChartsExtensionPoint,
  atollKindsExtensionPoint,
} from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendPlugin } from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { notificationService } from '@backstage/plugin-notifications-node';
import { AccessResolver } from './access/AccessResolver';
import { GroupTree } from './access/GroupTree';
import { registerPermissions } from './access/registerPermissions';
import { createRouter } from './api/createRouter';
import { ClusterConnections } from './clusters/ClusterConnections';
import { clusterRegistration } from './clusters/clusterRegistration';
import { ConnectorRecords } from './clusters/registration/ConnectorRecords';
import { addTunnelRoutes } from './clusters/tunnels/addTunnelRoutes';
import { Tunnels } from './clusters/tunnels/Tunnels';
import { CredentialStore } from './credentials/CredentialStore';
import { Keyring } from './credentials/Keyring';
import { addExtensionInstallKind } from './extensions/addExtensionInstallKind';
import { ChartCatalog } from './extensions/ChartCatalog';
import { Helm } from './extensions/Helm';
import { auditTo } from './history/auditTo';
import { Hub } from './Hub';
import { KindRegistry } from './kinds/KindRegistry';
import { noticeSender } from './notices/noticeSender';
import { readHubConfig } from './readHubConfig';
import { ReconcileLoop } from './reconcile/ReconcileLoop';
import { Store } from './store/Store';

/** The hub: the store, the API and the reconcile loop, with clusters and chart installs. */
export const atollPlugin = createBackendPlugin({
  pluginId: 'atoll',
  register(env) {
    const registry = new KindRegistry();
    const charts = new ChartCatalog();
    env.registerExtensionPoint(atollKindsExtensionPoint, registry);
    env.registerExtensionPoint(atollChartsExtensionPoint, charts);

    env.registerInit({
      deps: {
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.rootLifecycle,
        logger: coreServices.logger,
        notifications: notificationService,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        userInfo: coreServices.userInfo,
      },
      async init({ config, database, httpRouter, lifecycle, logger, ...services }) {
        const { encryptionKeys, platformRoles, groupRefreshMs, helmBinary, clusters } =
          readHubConfig(config);
        const helm = await Helm.check(helmBinary);
        const store = await Store.open(database);
        const credentials = new CredentialStore(store, new Keyring(encryptionKeys));
        const locked = await credentials.reencrypt();
        if (locked.length) {
          logger.error(
            `No key in atoll.encryptionKeys opens the credential of: ${locked.join(', ')}`,
          );
        }

        const connectors = new ConnectorRecords(store);
        const tunnels = new Tunnels(connectors, services.auth);
        const connections = new ClusterConnections(credentials, tunnels);
        const groups = await GroupTree.open(store, services, groupRefreshMs);
        const hub: Hub = {
          catalog: services.catalog,
          groups,
          store,
          registry,
          helm,
          credentials,
          connectors,
          tunnels,
          connections,
          config: clusters,
        };

        registry.addKind(clusterRegistration(hub));
        addExtensionInstallKind(registry, helm, charts);
        registerPermissions(hub, services.permissionsRegistry);
        const audit = auditTo(services.auditor, logger);
        store.events.on('commit', entries => entries.forEach(audit));

        const stopping = new AbortController();
        const access = new AccessResolver(services, platformRoles, store, groups);
        httpRouter.use(createRouter({ ...hub, access, audit, stopping: stopping.signal }));
        httpRouter.addAuthPolicy({ path: `${API_PREFIX}/join`, allow: 'unauthenticated' });
        addTunnelRoutes(hub, { httpRouter, auth: services.auth, logger });

        const loop = new ReconcileLoop(
          hub,
          noticeSender(services.notifications, platformRoles.admins),
          logger,
        );
        loop.start();
        // Before the plugins' own shutdown hooks, among which is the one that closes the database.
        lifecycle.addBeforeShutdownHook(async () => {
          stopping.abort();
          helm.stop();
          await loop.stop();
          tunnels.stop();
        });
      },
    });
  },
});
