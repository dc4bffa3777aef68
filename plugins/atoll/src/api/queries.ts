import { KindSummary, ResourceKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { skipToken, useQuery } from '@tanstack/react-query';
import { atollApiRef } from './atollApiRef';

export function useResources<Spec, Status>(kind: ResourceKind<Spec, Status>) {
  const hub = useApi(atollApiRef);
  return useQuery({ queryKey: [kind.kind], queryFn: () => hub.list(kind) });
}

export function useResource<Spec, Status>(kind: ResourceKind<Spec, Status>, name: ResourceName) {
  const hub = useApi(atollApiRef);
  return useQuery({ queryKey: [kind.kind, name], queryFn: () => hub.get(kind, name) });
}

/** It waits while there is no `name`. */
export function useView<T>(kind: KindSummary, name: ResourceName | undefined, view: string) {
  const hub = useApi(atollApiRef);
  return useQuery({
    queryKey: [kind.kind, name?.project, name?.name, view],
    queryFn: name ? () => hub.view<T>(kind, name, view) : skipToken,
  });
}

export function useCaller() {
  const hub = useApi(atollApiRef);
  return useQuery({ queryKey: ['caller'], queryFn: () => hub.me() }).data;
}
