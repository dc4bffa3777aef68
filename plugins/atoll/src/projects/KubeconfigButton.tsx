import { ProjectNamespace, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { Alert, Button, Text } from '@backstage/ui';
import { useState } from 'react';
import { useView } from '../api/queries';
import { ActionDialog } from '../layout/ActionDialog';
import { CopyableText } from '../layout/CopyableText';

function save(download: string, text: string): void {
  const href = `data:application/yaml,${encodeURIComponent(text)}`;
  Object.assign(document.createElement('a'), { download, href }).click();
}

function KubeconfigDialog({
  namespace: { metadata },
  onClose,
}: {
  namespace: ProjectNamespace;
  onClose: () => void;
}) {
  const { data, error } = useView<{ kubeconfig: string; warnings: string[] }>(
    projectNamespaceKind,
    metadata,
    'kubeconfig',
  );
  const file = `${metadata.name}.kubeconfig`;
  const download = data && <Button onPress={() => save(file, data.kubeconfig)}>Download</Button>;
  return (
    <ActionDialog
      title={`Kubeconfig for ${metadata.name}`}
      error={error}
      actions={download}
      onClose={onClose}
    >
      <Text as="p">
        It has a context for each cluster, and holds no secret. You use the cluster&apos;s own
        sign-in.
      </Text>
      <CopyableText text={`kubectl --kubeconfig ${file} get pods`} />
      {data?.warnings.map(warning => (
        <Alert key={warning} status="warning" description={warning} />
      ))}
    </ActionDialog>
  );
}

export function KubeconfigButton({ namespace }: { namespace: ProjectNamespace }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant="secondary" onPress={() => setOpen(true)}>
        Kubeconfig
      </Button>
      {isOpen && <KubeconfigDialog namespace={namespace} onClose={() => setOpen(false)} />}
    </>
  );
}
