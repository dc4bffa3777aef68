import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { Button, Text, TextField } from '@backstage/ui';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { atollApiRef } from '../api/atollApiRef';
import { useResource } from '../api/queries';
import { ActionDialog } from '../layout/ActionDialog';
import { CopyableText } from '../layout/CopyableText';
import { ReadyState } from '../resources/ReadyState';

function JoinProgress({ name }: { name: string }) {
  const { data } = useResource(clusterKind, { name });
  return data && <ReadyState resource={data} />;
}

export function RegisterDialog({ onClose }: { onClose: () => void }) {
  const hub = useApi(atollApiRef);
  const [name, setName] = useState('');
  const { data, error, isPending, mutate } = useMutation({
    mutationFn: () => hub.registerCluster({ name: name.trim() }),
  });
  const make = (
    <Button isDisabled={!name} isPending={isPending} onPress={() => mutate()}>
      Make the command
    </Button>
  );
  return (
    <ActionDialog
      title="Register a cluster"
      error={error}
      actions={!data && make}
      onClose={onClose}
    >
      {data ? (
        <>
          <Text as="p">
            Run this as a cluster-admin of the cluster. It works once, for 24 hours, and is not
            shown again.
          </Text>
          <CopyableText text={data.command} />
          <JoinProgress name={data.resource.metadata.name} />
        </>
      ) : (
        <>
          <Text as="p">
            For a cluster that the hub cannot dial, such as one behind NAT. The cluster dials the
            hub instead.
          </Text>
          <TextField label="Name" value={name} onChange={setName} autoFocus />
        </>
      )}
    </ActionDialog>
  );
}
