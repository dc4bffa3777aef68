import {
  clusterSetKind,
  ExportGrant,
  exportGrantKind,
  isReady,
} from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  findGlobalCluster,
  ReconcileContext,
  ResourceReader,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, GrantSpec, toRecord, toRevocationConfigMap } from '@atoll/broker';
import { describeObject, isSame, ObjectName } from '@atoll/kube';
import { brokerNamespaceOf, grantRecordName } from '../../broker/brokerObjects';
import { withoutBrokerAddress } from '../../broker/hideBrokerAddress';
import { keepsAll } from '../requests/grantScope';

/** What a grant's end takes away waits no longer than this for the broker. */
const PATIENCE_MS = 1_500;

/** The schema keeps only what agents need: members do not learn who approved. */
function toGrantSpec({ spec }: ExportGrant): GrantSpec {
  const { projects, consumers, accessRequest } = spec;
  return brokerTypes.grant.schema.parse(
    projects ? { ...spec, consumers: [], only: { projects, consumers, accessRequest } } : spec,
  );
}

export function grantRecord(grant: ExportGrant) {
  const namespace = brokerNamespaceOf(grant.spec.clusterSet);
  const name = grantRecordName(grant.metadata);
  return toRecord(brokerTypes.grant, { namespace, name }, toGrantSpec(grant));
}

/** The request that a grant comes from. */
const byOrigin = ({ metadata, spec }: ExportGrant) => [
  [metadata.project, spec.request, spec.accessRequest && spec.projects, spec.accessRequest].join(
    '/',
  ),
];

async function successionOf(grant: ExportGrant, resources: ResourceReader) {
  const successor = (
    await resources.list(exportGrantKind, { indexBy: byOrigin, keys: byOrigin(grant) })
  ).find(other => !other.metadata.deletionTimestamp);
  const rest = successor && toGrantSpec(successor);
  return { successor, rest, takesAway: !successor || !keepsAll(successor.spec, grant.spec) };
}

/** Takes a grant from the broker. While the broker does not let it go, the members are told directly. */
export async function withdrawGrant(
  grant: ExportGrant,
  context: ReconcileContext,
): Promise<string | undefined> {
  const { metadata, spec } = grant;
  const { successor, rest, takesAway } = await successionOf(grant, context.resources);
  const isUrgent =
    takesAway && Date.now() - Date.parse(metadata.deletionTimestamp ?? '') > PATIENCE_MS;
  // A gap between a grant and the next would cut the service's callers off.
  const waitingFor =
    successor && !isReady(successor)
      ? 'Waiting for the grant that replaces it'
      : withoutBrokerAddress(undelivered(await context.deliver('grant', new Map())))?.message;
  if (!waitingFor || !isUrgent) return waitingFor;

  const set = await context.resources.get(
    clusterSetKind,
    { name: spec.clusterSet },
    { ignoreStatus: true },
  );
  const manifest = toRevocationConfigMap({ grant: grantRecordName(metadata), successor: rest });
  await context.deliver(
    'revocation',
    new Map(set?.spec.clusters.map(name => [name, [{ manifest }]])),
  );
  return waitingFor;
}

/** Deletes a grant's record, or cuts it down to the `rest` that its successor allows. */
export const cutGrantTask: ClusterTask<{ record: ObjectName; rest?: GrantSpec }, void> = {
  name: 'cut-grant',
  async run({ record, rest }, context) {
    const broker = await context.client();
    const live = await broker.get(brokerTypes.grant, record);
    if (live && !rest) {
      await context.permitRevocation();
      await broker.delete(live);
    } else if (live && !isSame(live.spec, rest)) {
      await context.permit(`Change ${describeObject(live)}`);
      await broker.replace({ ...live, spec: rest });
    }
    return { output: undefined };
  },
};

export async function endGrantAccess(grant: ExportGrant, context: ReconcileContext): Promise<void> {
  const { resources } = context;
  if (!grant.metadata.deletionTimestamp) return;
  const { rest, takesAway } = await successionOf(grant, resources);
  const global = await findGlobalCluster(resources);
  if (!takesAway || !global) return;
  context.ask(global.metadata.name, cutGrantTask, { record: grantRecord(grant).metadata, rest });
}
