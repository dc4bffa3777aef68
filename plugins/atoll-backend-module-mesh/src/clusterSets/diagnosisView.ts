import { ClusterSet, refuse } from '@atoll/backstage-plugin-atoll-common';
import {
  findGlobalCluster,
  RequestContext,
  ResourceView,
} from '@atoll/backstage-plugin-atoll-node';
import { diagnose, parseQuestion, SetAccess } from '@atoll/diagnosis';
import { messageOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { brokerNamespaceOf } from '../broker/brokerObjects';

export async function accessTo(
  set: string,
  members: string[],
  context: RequestContext,
): Promise<SetAccess> {
  const global = await findGlobalCluster(context.resources);
  return {
    members: new Map(members.map(name => [name, () => context.client(name)])),
    broker: global && (() => context.client(global.metadata.name)),
    brokerNamespace: brokerNamespaceOf(set),
  };
}

/** What `atollctl diagnose` finds, with the hub's accounts in place of a person's kubeconfig. */
export const diagnosisView: ResourceView<ClusterSet['spec'], ClusterSet['status']> = {
  async read({ metadata, spec }, context, query) {
    if (!context.caller.platformRole) {
      throw new NotAllowedError('Only platform admins and auditors may diagnose a cluster set');
    }
    let question;
    try {
      question = parseQuestion(query);
    } catch (error) {
      refuse('', messageOf(error));
    }
    return {
      items: await diagnose(await accessTo(metadata.name, spec.clusters, context), question),
    };
  },
};
