import { ExportGrant, ServiceUse, UNUSED_DAYS } from '@atoll/backstage-plugin-atoll-common';
import { CallReportSpec } from '@atoll/broker';

const UNUSED_MS = UNUSED_DAYS * 24 * 3_600_000;

/** The members that a grant lets call from outside. No node counts a call that stays in its cluster. */
export function remoteConsumers({ spec }: ExportGrant, members: string[]): string[] {
  return members.filter(
    name =>
      (spec.consumers?.includes(name) ?? true) && spec.sources.some(each => each.cluster !== name),
  );
}

/** Sorts what the members have reported of one service under the grants that admit it. */
export function describeUse(
  grants: ExportGrant[],
  members: string[],
  reports: CallReportSpec[],
  now: number,
): ServiceUse {
  const { namespace, service } = grants[0]?.spec ?? {};
  const calls = reports.flatMap(({ cluster, calls }) =>
    calls
      .filter(each => each.namespace === namespace && each.service === service)
      .map(({ project, calledAt, refusedAt }) => ({ project, cluster, calledAt, refusedAt })),
  );
  const sinceOf = (cluster: string) => reports.find(each => each.cluster === cluster)?.since;
  const isLongAgo = (time?: string) => time !== undefined && now - Date.parse(time) >= UNUSED_MS;

  return {
    grants: grants.map(grant => {
      const { projects, accessRequest: name, consumers = members, sources } = grant.spec;
      const clusters = remoteConsumers(grant, members);
      const callers = calls
        .filter(each => each.calledAt && clusters.includes(each.cluster))
        .filter(({ project = '' }) => projects?.includes(project) ?? true)
        .map(({ project, cluster, calledAt }) => ({ project, cluster, calledAt }));
      const times = [
        grant.metadata.creationTimestamp,
        ...clusters.map(sinceOf),
        ...callers.map(each => each.calledAt),
      ];
      // An access request that names an exporting cluster may be in use inside it.
      const isAllCounted = !name || !sources.some(each => consumers.includes(each.cluster));
      return {
        accessRequest: name ? { project: projects?.[0] ?? '', name } : undefined,
        ...{ projects, clusters: consumers, callers },
        isUnused:
          clusters.length > 0 && projects?.length !== 0 && isAllCounted && times.every(isLongAgo),
      };
    }),
    refused: calls
      .filter(each => each.refusedAt)
      .map(({ project, cluster, refusedAt }) => ({ project, cluster, refusedAt })),
    uncounted: [...new Set(grants.flatMap(grant => remoteConsumers(grant, members)))].filter(
      cluster => !sinceOf(cluster),
    ),
  };
}
