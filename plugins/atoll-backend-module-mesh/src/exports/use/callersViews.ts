import {
  AccessRequest,
  clusterSetKind,
  ExportGrant,
  ExportRequest,
  ServiceUse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  findGlobalCluster,
  RequestContext,
  ResourceView,
} from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, callPartOf, callReportName, parseRecord, serviceKey } from '@atoll/broker';
import { ServiceUnavailableError } from '@backstage/errors';
import { compact, uniq } from 'lodash';
import { brokerNamespaceOf } from '../../broker/brokerObjects';
import { accessGrantsOf } from '../access/accessGrants';
import { grantsOn } from '../grants/grantsOn';
import { describeUse, remoteConsumers } from './describeUse';

/** Reads from the broker who has used these grants, which are all for one service. */
async function readUse(grants: ExportGrant[], context: RequestContext): Promise<ServiceUse> {
  const [first] = grants;
  const set =
    first && (await context.resources.get(clusterSetKind, { name: first.spec.clusterSet }));
  const global = await findGlobalCluster(context.resources);
  const members = set?.spec.clusters ?? [];
  if (!first || !global || set?.spec.network !== 'exports-only')
    return describeUse(grants, members, [], Date.now());

  const namespace = brokerNamespaceOf(set.metadata.name);
  const part = callPartOf(serviceKey(first.spec));
  const reports = await Promise.all(
    uniq(grants.flatMap(grant => remoteConsumers(grant, members))).map(async cluster => {
      const broker = await context.client(global.metadata.name);
      const name = callReportName(cluster, part);
      return parseRecord(
        brokerTypes.calls,
        await broker.get(brokerTypes.calls, { namespace, name }),
      );
    }),
  ).catch(() => {
    // The cause would name the global cluster's address to people who may not see it.
    throw new ServiceUnavailableError('The broker does not answer');
  });
  return describeUse(grants, members, compact(reports), Date.now());
}

export const exportCallersView: ResourceView<ExportRequest['spec'], ExportRequest['status']> = {
  async read({ metadata, spec, status }, context) {
    const grants = await grantsOn(context.resources, status.clusterSet ?? '', serviceKey(spec));
    const own = grants
      .filter(
        grant =>
          grant.metadata.project === metadata.project && grant.spec.request === metadata.name,
      )
      .sort((a, b) => Number(!b.spec.accessRequest) - Number(!a.spec.accessRequest));
    return readUse(own, context);
  },
};

/** The asking project reads this too, so it names no other. */
export const accessCallersView: ResourceView<AccessRequest['spec'], AccessRequest['status']> = {
  async read({ metadata }, context): Promise<ServiceUse> {
    const grants = await accessGrantsOf(metadata, context.resources);
    const use = await readUse(
      grants.filter(each => !each.metadata.deletionTimestamp),
      context,
    );
    return { ...use, refused: use.refused.filter(each => each.project === metadata.project) };
  },
};
