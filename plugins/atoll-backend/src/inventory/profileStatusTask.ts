import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { HUB_MANAGER, isSame, MANAGED_LABEL, ownerOf, pausedForMs } from '@atoll/kube';
import { pick } from 'lodash';
import { clusterProfileType, ProfileStatus } from './clusterProfile';

interface StatusOrder {
  owner: string;
  namespace: string;
  statuses: [name: string, status: ProfileStatus][];
}

/** Of what a profile has, only what Atoll sets. Others may add conditions and properties. */
function ownPart(live: ProfileStatus | undefined, wanted: ProfileStatus) {
  const isOwn = ({ name }: { name: string }) => /^atoll\.dev\/|clusterset\.k8s\.io$/.test(name);
  return {
    ...pick(live, 'version', 'accessProviders'),
    conditions: live?.conditions?.filter(each => each.type === wanted.conditions[0]?.type),
    properties: live?.properties?.filter(isOwn),
  };
}

/** A delivery leaves out the status, which has an endpoint of its own. */
export const profileStatusTask: ClusterTask<StatusOrder, { written: number }> = {
  name: 'profile-status',
  async run({ owner, namespace, statuses }, context) {
    const profiles = await context.watch(clusterProfileType, { labelSelector: MANAGED_LABEL });
    let written = 0;
    for (const [name, wanted] of statuses) {
      const live = profiles.get({ name, namespace });
      if (!live || ownerOf(live) !== owner) continue;
      written++;
      const conditions = wanted.conditions.map(condition => ({
        ...condition,
        lastTransitionTime:
          live.status?.conditions?.find(
            each => each.type === condition.type && each.status === condition.status,
          )?.lastTransitionTime ?? new Date().toISOString().replace(/\.\d+/, ''),
      }));
      const status = { ...wanted, conditions };
      if (isSame(status, ownPart(live.status, wanted)) || pausedForMs(live)) continue;
      await context.permit(`Set the status of ClusterProfile ${namespace}/${name}`);
      const profile = { ...clusterProfileType, metadata: { name, namespace }, status };
      await (await context.client()).apply(profile, HUB_MANAGER, 'status');
    }
    return { output: { written } };
  },
};
