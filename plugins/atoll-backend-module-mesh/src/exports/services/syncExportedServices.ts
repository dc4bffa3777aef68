import {
  ClusterSet,
  exportedServiceKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { ExportRules, grantsFor, ServiceSpec } from '@atoll/broker';
import { isSame } from '@atoll/kube';
import { chunk } from 'lodash';
import { inSet } from '../../clusterSets/inSet';
import { managerOf } from '../../clusterSets/installs';
import { planExportedServices } from './planExportedServices';

/** Each write waits its turn among all others, which is slow when many services come at once. */
const IN_ONE_WRITE = 50;

export interface BrokerExports {
  offers: ServiceSpec[];
  rules: ExportRules;
  /** The members whose offers are all in the broker. Another's missing offer may only be lost. */
  published: string[];
}

/** Keeps the set's `ExportedService` resources in step with the broker. */
export async function syncExportedServices(
  set: ClusterSet,
  resources: ResourceWriter,
  { offers, rules, published }: BrokerExports,
): Promise<void> {
  const projects = new Map<string, string | undefined>();
  for (const name of new Set(offers.map(offer => offer.namespace))) {
    const namesakes = await resources.list(projectNamespaceKind, { name, ignoreStatus: true });
    const owner = namesakes.findLast(({ spec }) =>
      spec.clusters.some(each => set.spec.clusters.includes(each.name)),
    );
    projects.set(name, owner?.metadata.project);
  }
  const planned = planExportedServices(set, offers, rules, projects);

  const known = await resources.list(exportedServiceKind, { ...inSet(set), ignoreStatus: true });
  for (const { metadata, spec } of known) {
    const next = planned.get(metadata.name);
    const lost = spec.clusters.filter(cluster => !next?.clusters.includes(cluster));
    const mayReturn = (cluster: string) =>
      set.spec.clusters.includes(cluster) &&
      !published.includes(cluster) &&
      (rules.policy.exports === 'open' || grantsFor({ ...spec, cluster }, rules).length > 0);
    if (lost.some(mayReturn) || isSame(next, spec)) planned.delete(metadata.name);
    else if (!next) await resources.delete(exportedServiceKind, metadata);
  }
  for (const some of chunk([...planned], IN_ONE_WRITE)) {
    await resources.atomically(async writer => {
      for (const [name, spec] of some)
        await writer.put(
          exportedServiceKind,
          { metadata: { name }, spec },
          { managedBy: managerOf(set) },
        );
    });
  }
}
