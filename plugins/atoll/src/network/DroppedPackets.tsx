import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { useTunnelFigures } from './useTunnelFigures';

export function DroppedPackets({ cluster }: { cluster: Cluster }) {
  const figures = useTunnelFigures([cluster]).get(cluster.metadata.name)?.figures;
  return <>{figures?.droppedPackets?.toLocaleString('en') ?? 'Not known'}</>;
}
