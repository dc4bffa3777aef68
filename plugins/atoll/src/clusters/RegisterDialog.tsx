import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { useResource } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { CopyableText } from '../layout/CopyableText';
import { Loaded } from '../layout/Loaded';
import { ReadyState } from '../resources/ReadyState';

function JoinProgress({ name }: { name: string }) {
  return (
    <Loaded query={useResource(clusterKind, { name })}>
      {cluster => (
        <div role="status">
          <ReadyState resource={cluster} />
        </div>
      )}
    </Loaded>
  );
}

export function RegisterDialog({ name = '', onClose }: DialogProps & { name?: string }) {
  return (
    <FormDialog
      title="Register a cluster"
      initial={{ name }}
      fields={() => [
        { path: 'name', label: 'Name', isRequired: true },
        {
          path: 'images.registry',
          label: 'Image registry',
          description: "Only if the cluster cannot pull Atoll's image from its usual place.",
        },
      ]}
      submitLabel="Make the command"
      submit={(request, hub) => hub.registerCluster(request)}
      showResult={({ command, resource }) => (
        <>
          <div>
            Run this as a cluster-admin of the cluster. It works once, for 24 hours, and is not
            shown again.
          </div>
          <CopyableText isBlock text={command} />
          <JoinProgress name={resource.metadata.name} />
        </>
      )}
      onClose={onClose}
    >
      For a cluster that the hub cannot dial, such as one behind NAT. The cluster dials the hub
      instead.
    </FormDialog>
  );
}
