import {
  clusterSetKind,
  dnsLabel,
  ExportedService,
  parseInput,
  projectNamespaceKind,
  roleIn,
  usesCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { diagnose, Finding } from '@atoll/diagnosis';
import { NotAllowedError } from '@backstage/errors';
import { z } from 'zod';
import { accessTo } from '../../clusterSets/diagnosisView';

const querySchema = z.strictObject({ from: dnsLabel(), namespace: dnsLabel().optional() });

/** The way from a service to one of the caller's clusters. It reads only the clusters at its ends. */
export const reachView: ResourceView<ExportedService['spec'], ExportedService['status']> = {
  async read({ spec }, context, query): Promise<{ items: Finding[] }> {
    const { from, namespace: fromNamespace } = parseInput(querySchema, query);
    const { caller, resources } = context;
    if (!caller.platformRole && !usesCluster(caller, from))
      throw new NotAllowedError(
        `None of your projects is on ${from}. Name a cluster, or CLUSTER/NAMESPACE`,
      );

    if (fromNamespace && !caller.platformRole) {
      const namesakes = await resources.list(projectNamespaceKind, { name: fromNamespace });
      const isOwn = namesakes.some(
        each =>
          roleIn(caller, each.metadata.project) && each.spec.clusters.some(at => at.name === from),
      );
      if (!isOwn)
        throw new NotAllowedError(`None of your projects has ${fromNamespace} on ${from}`);
    }

    const { clusterSet: name, namespace, service, clusters } = spec;
    if (!(await resources.get(clusterSetKind, { name }))?.spec.clusters.includes(from)) {
      const message = `It is not in the cluster set ${name}`;
      const remedy = 'A platform admin adds it to the set';
      return { items: [{ name: `${from}: membership`, status: 'failed', message, remedy }] };
    }
    const access = await accessTo(name, [...clusters, from], context);
    return { items: await diagnose(access, { namespace, service, from, fromNamespace }) };
  },
};
