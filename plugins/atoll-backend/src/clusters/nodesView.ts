import {
  Cluster,
  NodeSummary,
  outageOf,
  pageOf,
  pageQuerySchema,
  parseInput,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { GATEWAY_LABEL } from '@atoll/broker';
import { addressOfNode, builtinTypes, isNodeReady, KubeNode, messageOf } from '@atoll/kube';
import { ServiceUnavailableError } from '@backstage/errors';

function summarize(node: KubeNode): NodeSummary {
  const { name, labels = {} } = node.metadata;
  const roles = Object.keys(labels).flatMap(
    key => /^node-role\.kubernetes\.io\/(.+)/.exec(key)?.[1] ?? [],
  );
  return {
    name,
    state: !isNodeReady(node) ? 'NotReady' : node.spec?.unschedulable ? 'Cordoned' : 'Ready',
    roles: labels[GATEWAY_LABEL] === 'true' ? [...roles, 'gateway'] : roles,
    version: node.status?.nodeInfo?.kubeletVersion,
    address: addressOfNode(node),
    cpu: node.status?.allocatable?.cpu,
    memory: node.status?.allocatable?.memory,
  };
}

/** A page of a cluster's nodes, read from it when asked for. */
export const nodesView: ResourceView<Cluster['spec'], Cluster['status']> = {
  async read(cluster, context, query) {
    const asked = parseInput(pageQuerySchema, query);
    const { name } = cluster.metadata;
    const outage = outageOf(cluster);
    if (outage) throw new ServiceUnavailableError(`${name} cannot be read: ${outage.message}`);
    const { items } = await context
      .client(name)
      .then(client => client.list(builtinTypes.node))
      .catch((error: unknown) => {
        throw new ServiceUnavailableError(`${name} cannot be read: ${messageOf(error)}`);
      });
    return pageOf(items.map(summarize), node => node, asked);
  },
};
