import { ClusterSet, refuse } from '@atoll/backstage-plugin-atoll-common';
import { ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { diagnose, parseQuestion } from '@atoll/diagnosis';
import { messageOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { brokerNamespaceOf } from '../broker/brokerObjects';
import { findGlobalCluster } from '../broker/findGlobalCluster';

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
    const global = await findGlobalCluster(context.resources);
    const access = {
      members: new Map(spec.clusters.map(name => [name, () => context.client(name)])),
      broker: global && (() => context.client(global.metadata.name)),
      brokerNamespace: brokerNamespaceOf(metadata.name),
    };
    return { items: await diagnose(access, question) };
  },
};
