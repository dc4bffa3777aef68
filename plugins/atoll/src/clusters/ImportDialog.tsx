import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';

/** With `again`, it mends the credential of a cluster that Atoll has. */
export function ImportDialog({ again, onClose }: DialogProps & { again?: Cluster }) {
  return (
    <FormDialog
      title={again ? `Import again: ${again.metadata.name}` : 'Import a cluster'}
      initial={{
        name: again?.metadata.name ?? '',
        kubeconfig: '',
        isGlobal: again?.spec.role === 'global',
      }}
      fields={() => [
        !again && { path: 'name', label: 'Name', isRequired: true },
        {
          path: 'kubeconfig',
          label: 'Kubeconfig',
          type: 'long',
          isRequired: true,
          description:
            'Atoll uses its current context once, to make its own account, which is a cluster-admin. For EKS, GKE and AKS, run atollctl import instead.',
        },
        !again && { path: 'isGlobal', label: 'This is the global cluster', type: 'switch' },
        again && {
          path: 'replace',
          label: 'It was rebuilt: put the new cluster in its place',
          type: 'switch',
        },
      ]}
      hasCheck
      submitLabel="Import"
      submit={({ isGlobal, ...request }, hub, options) =>
        hub.importCluster({ ...request, role: isGlobal ? 'global' : undefined }, options)
      }
      onClose={onClose}
    />
  );
}
