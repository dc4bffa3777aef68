import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, HUB_MANAGER, isSame, ObjectName, ownerOf } from '@atoll/kube';
import { omit } from 'lodash';
import { capiTypes } from './clusterApiTypes';

const POOLS = 'fieldsV1.f:spec.f:topology.f:workers';

/**
 * A field stays for as long as any manager claims it. So whoever made an adopted cluster loses their claim
 * to its pools, or Atoll could neither remove one nor leave its size to the autoscaler. No value changes.
 */
export const takeOverPoolsTask: ClusterTask<ObjectName & { uid: string }, void> = {
  name: 'take-over-pools',
  async run({ uid, ...name }, context) {
    const client = await context.client();
    const live = await client.get(capiTypes.cluster, name);
    const { managedFields: claims = [], resourceVersion } = live?.metadata ?? {};
    // What a hub wrote before it released the cluster must stay too, as anyone else's fields do.
    const earlier = live && !ownerOf(live) && `atoll-released-${live.metadata.generation}`;
    const managedFields = claims.map(each => {
      if (each.manager !== HUB_MANAGER) return omit(each, POOLS);
      return earlier ? { ...omit(each, POOLS), manager: earlier } : each;
    });
    if (live?.metadata.uid === uid && !isSame(claims, managedFields)) {
      await context.permit(`Take over the pools of ${describeObject(live)}`);
      await client.mergePatch(live, { metadata: { resourceVersion, managedFields } });
    }
    return { output: undefined };
  },
};
