import { Cluster, clusterKind, clusterSetKind, Step } from '@atoll/backstage-plugin-atoll-common';
import { ProviderState, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';

/** It joins once. Whoever then takes it out of the set is not overruled. */
export async function joinSet(
  { metadata, spec, status }: Cluster,
  { isAvailable }: ProviderState,
  gatewayProblem: string | undefined,
  resources: ResourceWriter,
): Promise<Step | undefined> {
  const asked = spec.provision?.clusterSet;
  if (!asked) return undefined;
  const name = `Join cluster set "${asked}"`;
  if (status.joinedSet === asked) return { name, state: 'Done' };
  if (!isAvailable || !status.dataplane) return { name, state: 'Waiting' };
  if (!status.nodes?.ready) {
    const isEmpty = spec.provision?.controlPlane?.type === 'hosted' && !status.nodes?.total;
    const advice = isEmpty ? `. Add one with "atollctl join-command ${metadata.name}"` : '';
    return { name, state: 'Running', message: `Waiting for a node that is ready${advice}` };
  }
  if (gatewayProblem) return { name, state: 'Running', message: gatewayProblem };
  if (!(await resources.get(clusterSetKind, { name: asked })))
    return { name, state: 'Running', message: 'Waiting for the set to be made' };
  try {
    await resources.atomically(async writer => {
      const set = await writer.get(clusterSetKind, { name: asked });
      if (!set || set.metadata.deletionTimestamp) throw new Error('It is being deleted');
      // The set's admission judges by the stored facts, which this pass may have been first to see.
      const { dataplane, network, nodes } = status;
      await writer.patchStatus(clusterKind, metadata, {
        dataplane,
        network,
        nodes,
        joinedSet: asked,
      });
      const clusters = [...new Set([...set.spec.clusters, metadata.name])];
      await writer.amend(clusterSetKind, set.metadata, { ...set.spec, clusters }, { admit: true });
    });
    return { name, state: 'Done' };
  } catch (error) {
    return { name, state: 'Failed', message: messageOf(error) };
  }
}
