import {
  administers,
  atollPermission,
  KindSummary,
  ListQuery,
  ResourceKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { atollApiRef } from './atollApiRef';
import { ASKS_A_CLUSTER } from './LiveCache';

export const useHub = () => useApi(atollApiRef);

export function useResources<Spec, Status>(kind: ResourceKind<Spec, Status>) {
  const hub = useHub();
  return useQuery({ queryKey: [kind.kind], queryFn: () => hub.list(kind) });
}

export function usePage<Spec, Status>(kind: ResourceKind<Spec, Status>, query: ListQuery) {
  const hub = useHub();
  return useQuery({
    queryKey: [kind.kind, 'page', query],
    queryFn: () => hub.page(kind, query),
    placeholderData: keepPreviousData,
  });
}

/** The names that the caller may see, for a picker. */
export function useNames(kind: ResourceKind): string[] {
  return usePage(kind, { limit: 0, facets: ['name'] }).data?.facets?.name ?? [];
}

export function useResource<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  { name, project }: ResourceName,
) {
  const hub = useHub();
  return useQuery({
    queryKey: [kind.kind, project, name],
    queryFn: () => hub.get(kind, { name, project }),
  });
}

export function useVerbs(kind: KindSummary, { name, project }: ResourceName): string[] {
  const hub = useHub();
  return (
    useQuery({
      queryKey: [kind.kind, project, name, 'verbs'],
      queryFn: () => hub.verbs(kind, { name, project }),
    }).data ?? []
  );
}

/** It waits while there is no `name`. */
export function useView<T>(
  kind: KindSummary,
  name: ResourceName | undefined,
  view: string,
  query?: Record<string, string>,
) {
  const hub = useHub();
  return useQuery({
    queryKey: [kind.kind, name?.project, name?.name, view, query],
    queryFn: name ? () => hub.view<T>(kind, name, view, query) : skipToken,
    gcTime: 0,
    ...ASKS_A_CLUSTER,
  });
}

export function useCallerQuery() {
  const hub = useHub();
  return useQuery({ queryKey: ['caller'], queryFn: () => hub.me() });
}

export const useCaller = () => useCallerQuery().data;

/** For a kind inside a project: in that one, or without it in any. */
export function useMayCreate(kind: KindSummary, project?: string): boolean {
  const hub = useHub();
  const caller = useCaller();
  const denied = useQuery({ queryKey: ['denied'], queryFn: () => hub.denied() }).data;
  if (!caller || !denied || denied.includes(atollPermission(kind, 'create').name)) return false;
  if (caller.platformRole === 'admin') return true;
  const projects = project ? [project] : caller.projects.map(each => each.name);
  return kind.scope === 'project' && projects.some(name => administers(caller, name));
}
