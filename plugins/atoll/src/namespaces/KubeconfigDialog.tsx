import { ProjectNamespace, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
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
  const { data, error } = useView<{ kubeconfig: string; warnings: string[] }>(
    projectNamespaceKind,
    metadata,
    'kubeconfig',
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
      <div>
        It has a context for each cluster, and holds no secret. You use the cluster&apos;s own
        sign-in.
      </div>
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
