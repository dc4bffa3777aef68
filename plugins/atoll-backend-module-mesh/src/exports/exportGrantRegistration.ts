import { ExportGrant, exportGrantKind, isReady } from '@atoll/backstage-plugin-atoll-common';
import { notReady, ready, registerKind, undelivered } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, toRecord } from '@atoll/broker';
import { brokerNamespaceOf, grantRecordName } from '../broker/brokerObjects';
import { findGlobalCluster } from '../broker/findGlobalCluster';

function grantRecord({ metadata, spec }: ExportGrant) {
  return toRecord(
    brokerTypes.grant,
    { namespace: brokerNamespaceOf(spec.clusterSet), name: grantRecordName(metadata) },
    // The schema keeps only what agents need: members do not learn who approved.
    brokerTypes.grant.schema.parse(spec),
  );
}

export const exportGrantRegistration = registerKind(exportGrantKind, {
  writtenByAtoll: 'Approve or revoke the ExportRequest instead',
  revokedWithout: brokerTypes.grant,

  async reconcile(grant, context) {
    const global = await findGlobalCluster(context.resources);
    if (!global) return notReady('NoGlobalCluster', 'The broker needs the global cluster');
    const states = await context.deliver(
      'grant',
      new Map([[global.metadata.name, [{ manifest: grantRecord(grant) }]]]),
    );
    return undelivered(states) ?? ready('The broker has it');
  },

  // A gap between a grant and the next would take the service's address away from its clients.
  async finalize({ metadata, spec }, { resources }) {
    const successor = (await resources.list(exportGrantKind, { project: metadata.project })).find(
      other => other.spec.request === spec.request && !other.metadata.deletionTimestamp,
    );
    return successor && !isReady(successor) ? 'Waiting for the grant that replaces it' : undefined;
  },
});
