import { formerClusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import { notReady, ready, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { CredentialStore } from '../../credentials/CredentialStore';
import { ConnectorRecords } from '../registration/ConnectorRecords';
import { endAccountTask } from './endAccountTask';

export const formerClusterRegistration = (
  credentials: CredentialStore,
  connectors: ConnectorRecords,
) =>
  registerKind(formerClusterKind, {
    async admit({ verified }) {
      if (!verified) refuse('', 'Only Atoll writes a FormerCluster. To give up on one, delete it');
    },
    destroys: ({ spec }) =>
      `the credential with which Atoll would end its cluster-admin account on ${spec.cluster}${spec.keepsBindings ? '' : " and the teams' bindings"}. If that cluster still exists, that access stays`,
    async reconcile({ metadata, spec }, context) {
      const order = { keepsBindings: spec.keepsBindings, since: metadata.creationTimestamp };
      const { output, error } = context.ask(metadata.name, endAccountTask, order);
      if (!output?.hasEnded) {
        const problem = error ?? output?.problem ?? 'It is being asked';
        return notReady(
          'AccountLeft',
          `Atoll's account on the former ${spec.cluster} ends when it answers: ${problem}. If it is gone for good, run "atollctl delete formercluster ${metadata.name}"`,
        );
      }
      await context.resources.delete(formerClusterKind, metadata);
      return ready("Atoll's account has ended");
    },

    async finalize({ metadata }) {
      await connectors.forget(metadata.name);
      await credentials.delete(metadata.name);
      return undefined;
    },
  });
