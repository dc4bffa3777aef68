import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import {
  atollChartsExtensionPoint,
  atollKindsExtensionPoint,
  atollProvisionerExtensionPoint,
  atollServiceRef,
  Provisioner,
  readKubectlAddress,
  readMountPath,
} from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createBackendPlugin } from '@backstage/backend-plugin-api';
import { actionsRegistryServiceRef } from '@backstage/backend-plugin-api/alpha';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { AccessResolver } from './access/AccessResolver';
import { GroupTree } from './access/GroupTree';
import { registerPermissions } from './access/registerPermissions';
import { registerActions } from './actions/registerActions';
import { clusterRoutes } from './api/clusterRoutes';
import { createRouter } from './api/createRouter';
import { signalChanges } from './api/signalChanges';
import { addClusterKinds } from './clusters/addClusterKinds';
import { ClusterConnections } from './clusters/ClusterConnections';
import { addUpgradeRoute } from './clusters/kubectl/addUpgradeRoute';
import { KubeGateway } from './clusters/kubectl/KubeGateway';
import { ConnectorRecords } from './clusters/registration/ConnectorRecords';
import { addConnectorRoutes } from './clusters/connectors/addConnectorRoutes';
import { ConnectorTunnels } from './clusters/connectors/ConnectorTunnels';
import { webSocketRoutes } from './clusters/webSockets/webSocketRoutes';
import { CredentialStore } from './credentials/CredentialStore';
import { Keyring } from './credentials/Keyring';
import { SecretStore } from './credentials/SecretStore';
import { deliverTask } from './delivery/deliverTask';
import { DeliveryRecords } from './delivery/DeliveryRecords';
import { addExtensionKinds } from './extensions/addExtensionKinds';
import { ChartCatalog } from './extensions/catalog/ChartCatalog';
import { ExtensionDefinitions } from './extensions/catalog/ExtensionDefinitions';
import { Helm } from './extensions/Helm';
import { auditTo } from './history/auditTo';
import { addInventoryKind } from './inventory/addInventoryKind';
import { checkModules } from './kinds/checkModules';
import { KindRegistry } from './kinds/KindRegistry';
import { HubMetrics } from './metrics/HubMetrics';
import { serveMetrics } from './metrics/serveMetrics';
import { Notices } from './notices/Notices';
import { noticeSender } from './notices/noticeSender';
import { OrderStore } from './orders/OrderStore';
import { readHubConfig } from './readHubConfig';
import { addRecoveryKind } from './recovery/addRecoveryKind';
import { WriteHolds } from './recovery/WriteHolds';
import { runShards } from './runShards';
import { scheduleChores } from './scheduleChores';
import { LeaseRecords } from './shards/LeaseRecords';
import { ShardLeases } from './shards/ShardLeases';
import { Term } from './shards/Term';
import { Store } from './store/Store';
import { hideStoredSecrets } from './values/hideStoredSecrets';
import { observeTask } from './workers/observeTask';

/** The hub: the store, the API, the planners and the clusters' workers, with clusters and chart installs. */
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
        actions: actionsRegistryServiceRef,
        atoll: atollServiceRef,
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        discovery: coreServices.discovery,
        events: eventsServiceRef,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.rootLifecycle,
        logger: coreServices.logger,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        scheduler: coreServices.scheduler,
        userInfo: coreServices.userInfo,
      },
      async init({ config: rootConfig, database, httpRouter, lifecycle, logger, ...services }) {
        const { auth, catalog, discovery } = services;
        const {
          clusters: config,
          platformRoles,
          historyRetentionMs,
          ...settings
        } = readHubConfig(rootConfig);
        const mounted = readMountPath(rootConfig);
        const helm = await Helm.check(settings.helmBinary);
        const store = await Store.open(database, lifecycle);
        await checkModules(store, registry);
        const keyring = new Keyring(settings.encryptionKeys);
        const secrets = new SecretStore(store, keyring);
        const credentials = new CredentialStore(store, keyring);
        const locked = await credentials.reencrypt();
        if (locked.length) {
          logger.error(
            `No key in atoll.encryptionKeys opens the credential of: ${locked.join(', ')}`,
          );
        }
        await hideStoredSecrets(store, secrets);

        const connectors = new ConnectorRecords(store);
        const connectorTunnels = new ConnectorTunnels(connectors, auth);
        const orders = new OrderStore(store, keyring);
        const records = new DeliveryRecords(store.db);
        const holds = await WriteHolds.open(store, registry);
        const leases = new ShardLeases(
          new LeaseRecords(store.db),
          !store.isShared,
          store.writer,
          new Term(() => store.cache.size),
        );
        const groups = await GroupTree.open(store, services, settings.groupRefreshMs);
        const metrics = new HubMetrics(store, registry, leases);
        const onboarding = { store, registry, credentials, connectors, orders, config };

        registry.addTask(observeTask);
        registry.addTask(deliverTask(store, records, secrets));
        addClusterKinds({ ...onboarding, records, secrets, holds, provisioner });
        addRecoveryKind({ store, registry, holds, orders });
        addInventoryKind(registry, credentials);
        for (const extension of settings.extensions) definitions.addExtension(extension);
        addExtensionKinds(registry, {
          helm,
          secrets,
          catalog: await ChartCatalog.open(definitions, helm, store),
        });
        registerPermissions(store, registry, services.permissionsRegistry);
        registerActions(services.actions, services);

        const stop = new AbortController();
        const stopping = stop.signal;
        const audit = auditTo(services.auditor, logger);
        store.events.on('commit', entries => entries.forEach(audit));
        const access = new AccessResolver(services, platformRoles, store, groups);
        // For requests. The workers' own end when a cluster moves to another replica.
        const connections = new ClusterConnections(credentials, connectorTunnels);
        connections.follow(store);
        const { isEnabled } = readKubectlAddress(rootConfig);
        const gateway = new KubeGateway(
          { store, groups, access, connections, logger, isEnabled },
          stopping,
        );
        const addRoute = webSocketRoutes(httpRouter, stopping);
        addUpgradeRoute(gateway, addRoute, stopping);
        httpRouter.use(
          createRouter(
            {
              store,
              registry,
              secrets,
              connections,
              catalog,
              access,
              audit,
              gateway,
              auth,
              discovery,
              metrics,
              stopping,
            },
            clusterRoutes({ ...onboarding, connections, access, helm }),
          ),
        );
        // The router asks for a sign-in itself.
        httpRouter.addAuthPolicy({ path: API_PREFIX, allow: 'unauthenticated' });
        addConnectorRoutes({ ...onboarding, connectorTunnels }, { addRoute, auth, logger });
        signalChanges(store, services.events, stopping);
        if (settings.metricsListener)
          await serveMetrics(metrics, settings.metricsListener, stopping);
        await scheduleChores(
          services.scheduler,
          { ...onboarding, secrets, leases, historyRetentionMs },
          stopping,
        );

        const send = noticeSender(services, { admins: platformRoles.admins, mounted });
        const running = Promise.all([
          store.follow(stopping),
          groups.follow(stopping, logger),
          runShards(
            {
              ...{ store, registry, orders, leases, holds, groups, metrics, logger },
              notices: new Notices(store.db, send, logger),
              connections: new ClusterConnections(credentials, connectorTunnels),
            },
            stopping,
          ),
        ]);
        // Before the plugins' own shutdown hooks, among which is the one that closes the database.
        lifecycle.addBeforeShutdownHook(async () => {
          stop.abort();
          helm.interrupt();
          connections.close();
          await running;
          connectorTunnels.stop();
        });
      },
    });
  },
});
