import { Cluster, clusterKind, clusterSetKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterRequest,
  Provisioner,
  ResourceReader,
  ResourceWriter,
} from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { labelGateways } from '../nodes/labelGateways';
import { labelPools } from '../nodes/labelPools';
import { findRisks } from '../upgrades/findRisks';
import { checkChange } from './changeRules';
import { describeProgress } from './describeProgress';
import { joinSet } from './joinSet';
import { onboardOnce } from './onboardOnce';
import { CLUSTER_API, Providers } from './Providers';
import { chooseRanges, Ranges } from './ranges';

function requestOf(
  name: string,
  { provision, images }: Cluster['spec'],
  ranges: Ranges,
): ClusterRequest {
  if (!provision) refuse('spec.provision', 'is required for a workload cluster');
  const { version } = provision;
  if (!version) refuse('spec.provision.version', 'is required, such as v1.34.3');
  return { name, provision: { ...provision, version }, images, ...ranges };
}

async function rangesOf(
  name: string,
  spec: Cluster['spec'],
  stored: Cluster | undefined,
  resources: ResourceReader,
): Promise<Ranges> {
  if (stored ? stored.status.placement?.adoptedUid : spec.provision?.adopt)
    return { podCidrs: [], serviceCidrs: [] };
  const { podCidrs, serviceCidrs } = stored?.status.allocated ?? {};
  if (podCidrs && serviceCidrs) return { podCidrs, serviceCidrs };
  return chooseRanges(spec, {
    name,
    clusters: await resources.list(clusterKind),
    sets: await resources.list(clusterSetKind),
  });
}

/** Under the lock, so that two new clusters get different ranges, and stored before any engine hears of them. */
async function allocate(
  { metadata }: Cluster,
  resources: ResourceWriter,
): Promise<Cluster | undefined> {
  await resources.atomically(async writer => {
    const stored = await writer.get(clusterKind, metadata);
    if (!stored) return;
    await writer.patchStatus(clusterKind, metadata, {
      allocated: await rangesOf(metadata.name, stored.spec, stored, writer),
    });
  });
  return resources.get(clusterKind, metadata);
}

export const provisioner = (providers: Providers): Provisioner => ({
  async precheck({ input: { metadata, spec }, previous }, context) {
    const request = requestOf(
      metadata.name,
      spec,
      await rangesOf(metadata.name, spec, previous, context.resources),
    );
    const provider = providers.of(spec.provision);
    if (previous) checkChange(previous, spec);
    // An owner or a link can be changed while the engine is down.
    const asked = (each: Cluster['spec']) => JSON.stringify([each.provision, each.images]);
    if (previous && asked(previous.spec) === asked(spec)) return {};

    if (spec.provision?.adopt && provider.name !== CLUSTER_API)
      refuse('spec.provision.adopt', 'works only for clusters of Cluster API');
    const { warnings = [], ...placed } = await provider.check(request, previous, context);
    const { version } = request.provision;
    const upgrade = previous &&
      version !== previous.spec.provision?.version && {
        upgradeRisks: await findRisks(previous, version, context),
      };
    const name = spec.provision?.clusterSet;
    const isUnknown = name && !(await context.resources.get(clusterSetKind, { name }));
    if (isUnknown)
      warnings.push(`There is no cluster set "${name}" yet. The cluster joins it once there is`);
    const placement = { ...placed, provider: provider.name };
    return { verified: previous ? upgrade || undefined : { placement }, warnings };
  },

  async reconcile(cluster, context, onboard) {
    const { metadata, spec, status } = cluster;
    const provider = providers.of(spec.provision);
    const hasRanges = status.allocated ?? status.placement?.adoptedUid;
    const stored = hasRanges ? cluster : await allocate(cluster, context.resources);
    const request = requestOf(
      metadata.name,
      spec,
      await rangesOf(metadata.name, spec, stored, context.resources),
    );
    const state = await provider.reconcile(request, cluster, context);
    if (typeof state === 'string') return describeProgress(cluster, state);

    const account = await onboardOnce(
      cluster,
      state,
      () => provider.kubeconfig(cluster, context),
      onboard,
    );
    labelPools(cluster, context);
    const gatewayProblem = await labelGateways(cluster, context);
    const set = await joinSet(cluster, state, gatewayProblem, context.resources);
    return describeProgress(cluster, { ...state, account, set });
  },

  destroy: async (cluster, context) =>
    providers.of(cluster.spec.provision).destroy?.(cluster, context),

  async joinCommand(cluster, context) {
    const { metadata, spec, status } = cluster;
    const provider = spec.role === 'workload' ? providers.of(spec.provision) : undefined;
    if (!provider?.joinCommand) {
      throw new ConflictError(
        `${metadata.name} has no hosted control plane, so workers do not join it by a command`,
      );
    }
    if (!status.identity)
      throw new ConflictError(`The control plane of ${metadata.name} is not available yet`);
    return provider.joinCommand(cluster, context);
  },
});
