import {
  MemberKubeconfig,
  ProjectNamespace,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { configApiRef, useApi } from '@backstage/core-plugin-api';
import { Alert, Switch } from '@backstage/ui';
import { useState } from 'react';
import { useView } from '../api/queries';
import { ActionDialog, DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { CopyableText } from '../layout/CopyableText';

function save(download: string, text: string): void {
  const href = `data:application/yaml,${encodeURIComponent(text)}`;
  Object.assign(document.createElement('a'), { download, href }).click();
}

function KubeconfigDialog({
  namespace: { metadata },
  onClose,
}: DialogProps & { namespace: ProjectNamespace }) {
  const [isThroughHub, setThroughHub] = useState(false);
  const portal = useApi(configApiRef).getString('backend.baseUrl');
  const { data, error } = useView<MemberKubeconfig>(
    projectNamespaceKind,
    metadata,
    'kubeconfig',
    isThroughHub ? { throughHub: 'true' } : undefined,
  );
  const file = `${metadata.name}.kubeconfig`;
  return (
    <ActionDialog
      title={`Kubeconfig for ${metadata.name}`}
      error={error?.message}
      submit={{
        label: 'Download',
        isDisabled: !data,
        run: () => data && save(file, data.kubeconfig),
      }}
      onClose={onClose}
    >
      <div>It has a context for each cluster, and holds no secret.</div>
      <Switch
        label="Go through the hub on every cluster, with the portal's sign-in"
        isSelected={isThroughHub}
        onChange={setThroughHub}
      />
      {data?.throughHub.length ? (
        <>
          <div>
            It reaches {data.throughHub.join(', ')} through the hub. Install atollctl, and sign in
            once:
          </div>
          <CopyableText isBlock text={`atollctl login ${portal}`} />
        </>
      ) : (
        data && <div>You use each cluster&apos;s own sign-in.</div>
      )}
      <CopyableText isBlock text={`kubectl --kubeconfig ${file} get pods`} />
      {data?.warnings.map(warning => (
        <Alert key={warning} status="warning" description={warning} />
      ))}
    </ActionDialog>
  );
}

export const kubeconfigAction = (namespace: ProjectNamespace): Action => ({
  label: 'Kubeconfig',
  open: close => <KubeconfigDialog namespace={namespace} onClose={close} />,
});
