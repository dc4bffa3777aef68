import {
  accessRequestKind,
  ClusterSet,
  exportedServiceKind,
  parseInput,
  ProjectAccess,
  projectKind,
  readyCondition,
  serviceName,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { z } from 'zod';
import { grantsOn } from '../grants/grantsOn';
import { endOf } from '../requests/grantScope';
import { awaitedUpgrade, whyNoProjects } from '../requests/projectLimits';

const querySchema = z.strictObject({ service: serviceName });

/** Whether each of the caller's projects may call a service from each of its clusters. It names no other project's rights. */
export const accessView: ResourceView<ClusterSet['spec'], ClusterSet['status']> = {
  async read(set, { caller, resources }, query): Promise<{ items: ProjectAccess[] }> {
    const { service } = parseInput(querySchema, query);
    const { name } = set.metadata;
    const exported = await resources.get(exportedServiceKind, { name: `${service}.${name}` });
    const grants = (await grantsOn(resources, name, service))
      .map(grant => grant.spec)
      .filter(grant => endOf(grant) > Date.now());

    const owner = await resources.get(projectKind, { name: exported?.spec.project ?? '' });

    async function judge(
      project: string,
      cluster: string,
    ): Promise<Pick<ProjectAccess, 'state' | 'message'>> {
      if (!exported) return { state: 'Unavailable', message: 'It is not exported' };
      if (set.spec.exports === 'open')
        return { state: 'Admitted', message: 'Every member of the set may call it' };
      const here = grants.filter(grant => grant.consumers?.includes(cluster) ?? true);
      if (here.some(grant => !grant.projects))
        return { state: 'Admitted', message: `Its export admits every team on ${cluster}` };
      const grant = here.find(each => each.projects?.includes(project));
      if (grant) {
        const upgrade = await awaitedUpgrade(name, [cluster, ...exported.spec.clusters], resources);
        if (upgrade) return { state: 'Unavailable', message: upgrade.message };
        const until = grant.expiresAt ? ` until ${grant.expiresAt}` : '';
        const by = grant.accessRequest
          ? 'Its access request is approved'
          : 'Its export names the project';
        return { state: 'Admitted', message: `${by}${until}` };
      }
      const isUnlimited = owner?.metadata.name === project || !owner?.spec.policy?.networkIsolation;
      if (here.length && exported.spec.clusters.join() === cluster && isUnlimited)
        return { state: 'Admitted', message: 'It runs there, and that needs no grant' };
      return whyNoProjects(set)
        ? {
            state: 'Unavailable',
            message: `Its export does not go to ${cluster}. Its owners can ask for that`,
          }
        : {
            state: 'NotAdmitted',
            message: "It needs an access request, which the service's owners decide",
          };
    }

    const items: ProjectAccess[] = [];
    for (const { name: project, clusters } of caller.projects) {
      const members = clusters.filter(each => set.spec.clusters.includes(each));
      const request = (await resources.list(accessRequestKind, { project })).find(
        ({ spec }) =>
          spec.service === service && spec.clusters.some(each => members.includes(each)),
      );
      for (const cluster of members) {
        const judged = await judge(project, cluster);
        if (judged.state === 'NotAdmitted' && request?.spec.clusters.includes(cluster)) {
          if (request.status.phase === 'Pending') judged.state = 'Requested';
          judged.message = readyCondition(request)?.message ?? judged.message;
        }
        items.push({ project, cluster, ...judged, request: request?.metadata.name });
      }
    }
    return { items };
  },
};
