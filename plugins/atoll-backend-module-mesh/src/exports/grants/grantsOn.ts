import { ExportGrant, exportGrantKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { serviceKey } from '@atoll/broker';

const keyOf = ({ spec }: ExportGrant) => `${spec.clusterSet}/${serviceKey(spec)}`;
const byService = (grant: ExportGrant) => (grant.metadata.deletionTimestamp ? [] : [keyOf(grant)]);
const ownByService = (grant: ExportGrant) => (grant.spec.accessRequest ? [] : byService(grant));

/** All grants in force for one service of a set. */
export const grantsOn = (resources: ResourceReader, set: string, service: string) =>
  resources.list(exportGrantKind, {
    indexBy: byService,
    keys: [`${set}/${service}`],
    ignoreStatus: true,
  });

/** Of those, the export's own. */
export const exportGrantOn = async (resources: ResourceReader, set: string, service: string) =>
  (
    await resources.list(exportGrantKind, {
      indexBy: ownByService,
      keys: [`${set}/${service}`],
      ignoreStatus: true,
    })
  ).at(0);
