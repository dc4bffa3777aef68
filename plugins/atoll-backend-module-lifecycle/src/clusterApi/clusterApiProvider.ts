import { Provision, refuse } from '@atoll/backstage-plugin-atoll-common';
import { ClusterProvider, OfferedClass, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { isKubeError, messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import {
  dryRun,
  globalClusterOf,
  handOver,
  placeOf,
  readEngineSecret,
} from '../engines/engineObjects';
import { checkOneMinor } from '../workloads/changeRules';
import { CLUSTER_API } from '../workloads/Providers';
import { checkVariables } from './checkVariables';
import { capiTypes } from './clusterApiTypes';
import { clusterManifest } from './clusterManifest';
import { clusterSteps } from './clusterSteps';
import { describeClass } from './describeClass';

const ENGINE = 'Cluster API';
const HOSTED_ONLY = ['managementCluster', 'dataStore', 'serviceType', 'address', 'port'] as const;

async function readClasses(context: RequestContext) {
  const host = await globalClusterOf(context.resources);
  if (!host)
    throw new ConflictError(
      'Workload clusters are made by Cluster API on the global cluster. Import one with --global',
    );
  const client = await context.client(host);
  const { items } = await client.list(capiTypes.clusterClass).catch((error: unknown) => {
    throw new ConflictError(
      isKubeError(error, 404)
        ? `The global cluster ${host} does not serve ${capiTypes.cluster.apiVersion}. Install Cluster API 1.11 or later there, with "CLUSTER_TOPOLOGY=true clusterctl init --infrastructure <provider>", and add a ClusterClass`
        : `The classes on ${host} cannot be read: ${messageOf(error)}`,
    );
  });
  return { host, client, classes: items.map(describeClass) };
}

function findClass(
  classes: OfferedClass[],
  name: Provision['class'],
  namespace?: string,
): OfferedClass {
  const found = classes.filter(
    each => each.name === name && (namespace ?? each.spec.namespace) === each.spec.namespace,
  );
  const [offered, twin] = found;
  if (!offered) {
    const known =
      classes
        .map(each => (namespace ? `${each.spec.namespace}/${each.name}` : each.name))
        .join(', ') || 'none';
    refuse(
      'spec.provision.class',
      `${name ? `there is no ClusterClass "${name}"` : 'is required'}. The global cluster has: ${known}`,
    );
  }
  if (twin)
    refuse(
      'spec.provision.classNamespace',
      `must be one of ${found.map(each => each.spec.namespace).join(', ')}, which each have a class ${name}`,
    );
  if (offered.problem) refuse('spec.provision.class', `${name} cannot be used. ${offered.problem}`);
  return offered;
}

export const clusterApiProvider: ClusterProvider = {
  name: CLUSTER_API,

  listClasses: async context => (await readClasses(context)).classes,

  async check(request, previous, context) {
    const { name, provision } = request;
    if (provision.controlPlane?.type === 'hosted')
      refuse('spec.provision.provider', 'makes no hosted control planes. Leave it out');
    const misplaced = HOSTED_ONLY.find(field => provision.controlPlane?.[field] !== undefined);
    if (misplaced) refuse(`spec.provision.controlPlane.${misplaced}`, 'needs type: hosted');
    const { host, client, classes } = await readClasses(context);
    const offered = findClass(
      classes,
      provision.class,
      previous?.status.placement?.namespace ?? provision.classNamespace,
    );
    const { versions, namespace, infrastructure, machinesVariable } = offered.spec;

    if (!versions) checkOneMinor(previous, provision.version);
    else if (![...versions, previous?.spec.provision?.version].includes(provision.version)) {
      refuse('spec.provision.version', `the class ${offered.name} offers ${versions.join(', ')}`);
    }
    checkVariables(offered, provision.variables);
    if (!previous && (await client.get(capiTypes.cluster, { namespace, name }))) {
      refuse(
        'metadata.name',
        `${ENGINE} has a cluster ${namespace}/${name} already. Import that, or choose another name`,
      );
    }
    await dryRun(client, ENGINE, clusterManifest(request, offered));
    return { infrastructure, machinesVariable, managementCluster: host, namespace };
  },

  async reconcile(request, cluster, context) {
    const { host, namespace } = placeOf(cluster);
    const only = { namespace, name: request.provision.class ?? '' };
    const classes = await context.observe(host, capiTypes.clusterClass, { only });
    const found = classes.get(only);
    if (!found) {
      return `${ENGINE} on ${host}: ${classes.error ?? (classes.synced ? `the ClusterClass ${request.provision.class} is gone` : 'being read')}`;
    }
    const manifest = clusterManifest(request, describeClass(found));
    const handover = await handOver(
      { engine: ENGINE, type: capiTypes.cluster, manifest },
      cluster,
      context,
    );
    return typeof handover === 'string' ? handover : clusterSteps(request, handover);
  },

  kubeconfig: (cluster, context) =>
    readEngineSecret(cluster, `${cluster.metadata.name}-kubeconfig`, 'value', context),
};
