import { clusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterProvider,
  ClusterRequest,
  requireResource,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, isKubeError, KubeClient, kubeType, messageOf } from '@atoll/kube';
import {
  dryRun,
  globalClusterOf,
  handOver,
  placeOf,
  readEngineSecret,
} from '../engines/engineObjects';
import { checkOneMinor } from '../workloads/changeRules';
import { KAMAJI } from '../workloads/Providers';
import { checkNodePorts } from './checkNodePorts';
import { deleteTenantTask } from './deleteTenantTask';
import {
  isRunning,
  namespaceOf,
  tenantManifest,
  tenantSteps,
  tenantType,
} from './tenantControlPlane';
import { workerJoinCommand } from './workerJoinCommand';

const ENGINE = 'Kamaji';
const CONTROL_PLANE = 'spec.provision.controlPlane';
const MAX_NAME = 63 - namespaceOf('').length;

function checkRequest({ name, provision, podCidrs, serviceCidrs }: ClusterRequest): void {
  if (!/^[a-z]/.test(name))
    refuse(
      'metadata.name',
      'must start with a letter, since a hosted control plane gets a Service of that name',
    );
  if (name.length > MAX_NAME)
    refuse('metadata.name', `may have at most ${MAX_NAME} characters with a hosted control plane`);
  const { type, serviceType = 'LoadBalancer', address, port } = provision.controlPlane ?? {};
  if (type !== 'hosted')
    refuse(`${CONTROL_PLANE}.type`, `must be hosted with the provider ${KAMAJI}`);
  const unused = (['class', 'classNamespace', 'workers', 'variables'] as const).find(
    field => provision[field],
  );
  if (unused)
    refuse(
      `spec.provision.${unused}`,
      'does not go with a hosted control plane. Its workers join with "atollctl join-command"',
    );
  if (serviceType === 'NodePort' && !(address && port)) {
    refuse(
      `${CONTROL_PLANE}.${address ? 'port' : 'address'}`,
      'is required with NodePort, since the hub and the workers connect there',
    );
  }
  if (podCidrs.length > 1 || serviceCidrs.length > 1)
    refuse('spec.network', 'may have one range of each kind with a hosted control plane');
}

async function checkEngine(client: KubeClient, host: string, dataStore?: string): Promise<void> {
  const { items } = await client
    .list(kubeType(tenantType.apiVersion, 'DataStore'))
    .catch((error: unknown) =>
      refuse(
        `${CONTROL_PLANE}.managementCluster`,
        isKubeError(error, 404)
          ? `${host} does not serve ${tenantType.apiVersion}. Install Kamaji there, with a DataStore`
          : `${host} cannot be read: ${messageOf(error)}`,
      ),
    );
  const names = items.map(each => each.metadata.name);
  if (dataStore ? !names.includes(dataStore) : !names.length) {
    refuse(
      `${CONTROL_PLANE}.dataStore`,
      `must be a DataStore on ${host}. It has: ${names.join(', ') || 'none'}`,
    );
  }
}

/** Switching it off stops new clusters only. */
export const kamajiProvider = ({ isEnabled }: { isEnabled: boolean }): ClusterProvider => ({
  name: KAMAJI,

  async check(request, previous, context) {
    const { name, provision } = request;
    if (!isEnabled && !previous) {
      refuse(
        `${CONTROL_PLANE}.type`,
        'hosted control planes are a preview, and off until atoll.lifecycle.hostedControlPlanes.enabled is set',
      );
    }
    checkRequest(request);
    checkOneMinor(previous, provision.version);
    const field = `${CONTROL_PLANE}.managementCluster`;
    const host =
      provision.controlPlane?.managementCluster ??
      (await globalClusterOf(context.resources)) ??
      refuse(field, 'is required without a global cluster');
    const { status } = await requireResource(context.resources, clusterKind, { name: host }, field);
    if (!status.identity) refuse(field, `${host} is not available yet`);
    const client = await context.client(host);
    await checkEngine(client, host, provision.controlPlane?.dataStore);

    const namespace = namespaceOf(name);
    const isThere = await client.get(builtinTypes.namespace, { name: namespace });
    if (isThere && !previous)
      refuse('metadata.name', `${host} has a namespace ${namespace} already. Choose another name`);
    // A dry run needs a namespace that exists.
    const manifest = tenantManifest(request);
    await dryRun(client, ENGINE, {
      ...manifest,
      metadata: { ...manifest.metadata, namespace: isThere ? namespace : 'atoll-system' },
    });
    const warnings = previous ? [] : await checkNodePorts(client, provision);
    return { infrastructure: 'ipi', managementCluster: host, namespace, warnings };
  },

  async reconcile(request, cluster, context) {
    const before = [{ ...builtinTypes.namespace, metadata: { name: namespaceOf(request.name) } }];
    const handover = await handOver(
      { engine: ENGINE, type: tenantType, manifest: tenantManifest(request), before },
      cluster,
      context,
    );
    if (typeof handover === 'string') return handover;
    const { host, namespace } = placeOf(cluster);
    const pods = isRunning(handover.live)
      ? undefined
      : await context.observe(host, builtinTypes.pod, { namespace });
    return tenantSteps(request, handover, pods?.items() ?? []);
  },

  async kubeconfig(cluster, context) {
    const { host, namespace } = placeOf(cluster);
    const only = { namespace, name: cluster.metadata.name };
    const tenant = (await context.observe(host, tenantType, { only })).get(only);
    const secret = tenant?.status?.kubeconfig?.admin?.secretName;
    // `admin.conf` has no rights until Kamaji binds its group, a while after it reports Ready.
    return secret && readEngineSecret(cluster, secret, 'super-admin.conf', context);
  },

  /** Before its namespace goes, whose Secrets Kamaji needs to clear the datastore. */
  async destroy(cluster, context) {
    const { host, namespace } = placeOf(cluster);
    const { output, error } = context.ask(host, deleteTenantTask, {
      namespace,
      name: cluster.metadata.name,
    });
    return output?.isGone
      ? undefined
      : (error ?? `${ENGINE} is removing the control plane from ${host}`);
  },

  joinCommand: async ({ metadata, spec }, context) =>
    workerJoinCommand(await context.client(metadata.name), spec.provision?.version ?? ''),
});
