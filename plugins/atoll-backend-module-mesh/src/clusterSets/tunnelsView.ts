import { Cluster, TunnelFigures } from '@atoll/backstage-plugin-atoll-common';
import { findGlobalCluster, ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, parseRecord, tunnelReportName } from '@atoll/broker';
import { ServiceUnavailableError } from '@backstage/errors';
import { brokerNamespaceOf } from '../broker/brokerObjects';

/** A member's tunnels with their figures, read from the broker when asked for. */
export const tunnelsView: ResourceView<Cluster['spec'], Cluster['status']> = {
  async read({ metadata, status: { mesh } }, context): Promise<TunnelFigures> {
    const global = await findGlobalCluster(context.resources);
    if (!mesh?.activeGateway || !global) return { connections: [] };
    const name = {
      namespace: brokerNamespaceOf(mesh.clusterSet),
      name: tunnelReportName(metadata.name),
    };
    const record = await context
      .client(global.metadata.name)
      .then(client => client.get(brokerTypes.tunnels, name))
      .catch(() => {
        // The cause would name the global cluster's address to people who may not see it.
        throw new ServiceUnavailableError('The broker does not answer');
      });
    const { connections = [], droppedPackets } = parseRecord(brokerTypes.tunnels, record) ?? {};
    // The status also knows what the other end says, and a dead gateway's figures are old.
    const down = new Map(
      mesh.connections?.filter(each => each.state === 'Down').map(each => [each.cluster, each]),
    );
    return {
      connections: connections.map(
        each => (each.state === 'Connected' && down.get(each.cluster)) || each,
      ),
      droppedPackets,
    };
  },
};
