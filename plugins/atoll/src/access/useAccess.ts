import {
  accessRequestKind,
  clusterSetKind,
  ProjectAccess,
} from '@atoll/backstage-plugin-atoll-common';
import { useQuery } from '@tanstack/react-query';
import { useHub } from '../api/queries';

/** The name of an ExportedService is `<service>.<namespace>.<set>`. */
export function parseServiceName(name: string) {
  const [service, namespace, clusterSet = ''] = name.split('.');
  return { service: `${service}.${namespace}`, clusterSet };
}

/** How the caller's projects stand with an ExportedService. The feed is silent on other teams' grants, so it also asks again by itself. */
export function useAccess(name: string) {
  const hub = useHub();
  const { service, clusterSet } = parseServiceName(name);
  return useQuery({
    queryKey: [accessRequestKind.kind, 'view', name],
    refetchInterval: 10_000,
    queryFn: () =>
      hub.view<{ items: ProjectAccess[] }>(clusterSetKind, { name: clusterSet }, 'access', {
        service,
      }),
  });
}
