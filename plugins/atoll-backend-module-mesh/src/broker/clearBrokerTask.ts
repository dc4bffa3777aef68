import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes } from '@atoll/broker';
import { describeObject } from '@atoll/kube';
import { byService, byState } from './readBrokerTask';

interface ClearOrder {
  namespace: string;
  members: string[];
  /** Grants that the database lacks, and of those, the ones that have been decided on again. */
  strays: string[];
  superseded: string[];
}

const nothing = () => undefined;

/**
 * Deletes the records of former members, which can no longer do that themselves, and the grants that
 * are superseded. It reports the strays that the server still has: a watch may show a withdrawn one.
 */
export const clearBrokerTask: ClusterTask<ClearOrder, string[]> = {
  name: 'clear-broker',
  async run({ namespace, members, strays, superseded }, context) {
    const client = await context.client();
    const present = [];
    for (const name of strays) {
      const grant = await client.get(brokerTypes.grant, { namespace, name });
      if (!grant) continue;
      if (superseded.includes(name)) {
        await context.permitRevocation();
        await client.delete(grant);
      } else present.push(name);
    }

    const watches = await Promise.all([
      context.watch(brokerTypes.service, byService(namespace)),
      context.watch(brokerTypes.endpoints, byService(namespace)),
      context.watch(brokerTypes.gateway, { namespace }),
      context.watch(brokerTypes.tunnels, byState(namespace)),
      context.watch(brokerTypes.report, { namespace }),
      context.watch(brokerTypes.calls, { namespace, metadataOnly: true, essenceOf: nothing }),
    ]);
    for (const record of watches.flatMap(each => each.items())) {
      if (members.some(cluster => record.metadata.name.startsWith(`${cluster}.`))) continue;
      await context.permit(`Delete ${describeObject(record)}`);
      await client.delete(record);
    }
    return { output: present };
  },
};
