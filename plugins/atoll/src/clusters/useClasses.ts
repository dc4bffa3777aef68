import { clusterClassKind } from '@atoll/backstage-plugin-atoll-common';
import { useQuery } from '@tanstack/react-query';
import { ASKS_A_CLUSTER } from '../api/LiveCache';
import { useHub } from '../api/queries';

export function useClasses() {
  const hub = useHub();
  return useQuery({
    queryKey: [clusterClassKind.kind],
    queryFn: () => hub.list(clusterClassKind),
    ...ASKS_A_CLUSTER,
  });
}
