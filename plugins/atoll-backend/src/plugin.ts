import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import {
  atollChartsExtensionPoint,
  atollKindsExtensionPoint,
  atollProvisionerExtensionPoint,
  Provisioner,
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
import { formerClusterRegistration } from './clusters/former/formerClusterRegistration';
import { importOwnCluster } from './clusters/onboarding/importOwnCluster';
import { ConnectorRecords } from './clusters/registration/ConnectorRecords';
import { addTunnelRoutes } from './clusters/tunnels/addTunnelRoutes';
import { Tunnels } from './clusters/tunnels/Tunnels';
import { CredentialStore } from './credentials/CredentialStore';
import { Keyring } from './credentials/Keyring';
import { SecretStore } from './credentials/SecretStore';
import { addExtensionKinds } from './extensions/addExtensionKinds';
import { ChartCatalog } from './extensions/catalog/ChartCatalog';
import { ExtensionDefinitions } from './extensions/catalog/ExtensionDefinitions';
import { Helm } from './extensions/Helm';
import { hideStoredSecrets } from './values/hideStoredSecrets';
import { auditTo } from './history/auditTo';
import { trimHistory } from './history/trimHistory';
import { Hub } from './Hub';
import { KindRegistry } from './kinds/KindRegistry';
import { HubMetrics } from './metrics/HubMetrics';
import { serveMetrics } from './metrics/serveMetrics';
import { noticeSender } from './notices/noticeSender';
import { readHubConfig } from './readHubConfig';
import { endAccessUnled } from './reconcile/endAccessUnled';
import { leadWhenElected } from './reconcile/leadWhenElected';
import { ReconcileLoop } from './reconcile/ReconcileLoop';
import { recoveryRegistration } from './recovery/recoveryRegistration';
import { WriteFence } from './recovery/WriteFence';
import { Store } from './store/Store';

const TIDY_INTERVAL_MS = 3_600_000;

/** The hub: the store, the API and the reconcile loop, with clusters and chart installs. */
export const atollPlugin = createBackendPlugin({
  pluginId: 'atoll',
  register(env) {
    const registry = new KindRegistry();
    const definitions = new ExtensionDefinitions();
    let provisioner: Provisioner | undefined;
    env.registerExtensionPoint(atollKindsExtensionPoint, registry);
    env.registerExtensionPoint(atollChartsExtensionPoint, definitions);
    env.registerExtensionPoint(atollProvisionerExtensionPoint, {
      setProvisioner: given => void (provisioner = given),
    });

    env.registerInit({
      deps: {
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        discovery: coreServices.discovery,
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
        const {
          encryptionKeys,
          platformRoles,
          groupRefreshMs,
          historyRetentionMs,
          helmBinary,
          metricsListener,
          clusters,
        } = readHubConfig(config);
        const helm = await Helm.check(helmBinary);
        const store = await Store.open(database);
        const keyring = new Keyring(encryptionKeys);
        const secrets = new SecretStore(store, keyring);
        const credentials = new CredentialStore(store, keyring);
        const locked = await credentials.reencrypt();
        if (locked.length) {
          logger.error(
            `No key in atoll.encryptionKeys opens the credential of: ${locked.join(', ')}`,
          );
        }

        const connectors = new ConnectorRecords(store);
        const tunnels = new Tunnels(connectors, services.auth);
        const fence = new WriteFence(store, registry);
        const connect = () => new ClusterConnections(credentials, tunnels, fence);
        const connections = connect();
        connections.follow(store);
        const groups = await GroupTree.open(store, services, groupRefreshMs);
        const hub: Hub = {
          catalog: services.catalog,
          groups,
          store,
          registry,
          helm,
          credentials,
          secrets,
          provisioner,
          metrics: new HubMetrics(store, registry),
          connectors,
          tunnels,
          connections,
          fence,
          config: clusters,
        };

        registry.addKind(clusterRegistration(hub));
        registry.addKind(formerClusterRegistration(hub));
        registry.addKind(recoveryRegistration(hub));
        await hideStoredSecrets(store, secrets);
        addExtensionKinds(registry, {
          helm,
          secrets,
          catalog: await ChartCatalog.open(definitions, helm, store),
        });
        registerPermissions(hub, services.permissionsRegistry);
        const audit = auditTo(services.auditor, logger);
        store.events.on('commit', entries => entries.forEach(audit));

        const stopping = new AbortController();
        const access = new AccessResolver(services, platformRoles, store, groups);
        const { auth, discovery } = services;
        httpRouter.use(
          createRouter({ ...hub, access, audit, auth, discovery, stopping: stopping.signal }),
        );
        // The router asks for a sign-in itself.
        httpRouter.addAuthPolicy({ path: API_PREFIX, allow: 'unauthenticated' });
        addTunnelRoutes(hub, { httpRouter, auth, logger });

        if (metricsListener) await serveMetrics(hub.metrics, metricsListener, stopping.signal);
        endAccessUnled(hub, logger, stopping.signal);
        const send = noticeSender(services.notifications, platformRoles.admins);
        const following = Promise.all([
          store.follow(stopping.signal),
          groups.follow(stopping.signal, logger),
        ]);
        const leading = leadWhenElected(hub, logger, stopping.signal, () => {
          const loop = new ReconcileLoop({ ...hub, connections: connect() }, send, logger);
          loop.start();
          loop.addChore("The hub's own cluster", () => importOwnCluster(hub));
          loop.addChore('Unused secret values', async () => {
            await secrets.tidy();
            return { requeueAfterMs: TIDY_INTERVAL_MS };
          });
          if (historyRetentionMs)
            loop.addChore('Old history', () => trimHistory(store, historyRetentionMs));
          return loop;
        });
        // Before the plugins' own shutdown hooks, among which is the one that closes the database.
        lifecycle.addBeforeShutdownHook(async () => {
          stopping.abort();
          helm.interrupt();
          connections.close();
          await Promise.all([leading, following]);
          tunnels.stop();
        });
      },
    });
  },
});
