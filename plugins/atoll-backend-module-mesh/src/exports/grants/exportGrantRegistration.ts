import { exportGrantKind } from '@atoll/backstage-plugin-atoll-common';
import {
  findGlobalCluster,
  notReady,
  ready,
  registerKind,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes } from '@atoll/broker';
import { revokeAfterRestore } from '../access/accessGrants';
import { endGrantAccess, grantRecord, withdrawGrant } from './withdrawGrant';
import { withoutBrokerAddress } from '../../broker/hideBrokerAddress';

export const exportGrantRegistration = registerKind(exportGrantKind, {
  writtenByAtoll: 'Approve or revoke its request instead',
  revokedWithout: {
    type: brokerTypes.grant,
    async placesOf(grant, resources) {
      const cluster = (await findGlobalCluster(resources))?.metadata.name ?? '';
      return [{ cluster, ...grantRecord(grant).metadata }];
    },
    async revoke(grant, resources) {
      await resources.delete(exportGrantKind, grant.metadata);
      await revokeAfterRestore(grant, resources);
    },
  },

  async reconcile(grant, context) {
    const global = await findGlobalCluster(context.resources);
    if (!global) return notReady('NoGlobalCluster', 'The broker needs the global cluster');
    const states = await context.deliver(
      'grant',
      new Map([[global.metadata.name, [{ manifest: grantRecord(grant) }]]]),
    );
    return withoutBrokerAddress(undelivered(states)) ?? ready('The broker has it');
  },

  finalize: withdrawGrant,
  endAccess: endGrantAccess,
});
