import { Cluster, clusterKind, TunnelFigures } from '@atoll/backstage-plugin-atoll-common';
import { useQueries } from '@tanstack/react-query';
import { ASKS_A_CLUSTER } from '../api/LiveCache';
import { useHub } from '../api/queries';
import { Reading } from './tunnels';

/** Gateways report their figures this often. */
const REFRESH_MS = 15_000;

/** By cluster. The hub stores none, so no change tells of new ones. */
export function useTunnelFigures(clusters: Cluster[]): Map<string, Reading> {
  const hub = useHub();
  const members = clusters.filter(({ status }) => status.mesh?.activeGateway);
  const answers = useQueries({
    queries: members.map(({ metadata: { name }, status }) => ({
      queryKey: ['tunnel figures', name, status.mesh?.connections],
      queryFn: () => hub.view<TunnelFigures>(clusterKind, { name }, 'tunnels'),
      refetchInterval: REFRESH_MS,
      retry: false,
      ...ASKS_A_CLUSTER,
    })),
  });
  return new Map(
    members.map(({ metadata }, index) => {
      const { data, error } = answers[index] ?? {};
      return [metadata.name, error ? { problem: error.message } : { figures: data }];
    }),
  );
}
