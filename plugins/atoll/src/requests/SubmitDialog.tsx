import { dnsNameOf, ExportRequest, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { Button, TextField } from '@backstage/ui';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { atollApiRef } from '../api/atollApiRef';
import { ActionDialog } from '../layout/ActionDialog';
import { Facts } from '../layout/Facts';

export function SubmitDialog({
  request: { metadata, spec },
  onClose,
}: {
  request: ExportRequest;
  onClose: () => void;
}) {
  const hub = useApi(atollApiRef);
  const [reason, setReason] = useState('');
  const { error, isPending, mutate } = useMutation({
    mutationFn: () => hub.create(exportRequestKind, { metadata, spec: { ...spec, reason } }),
    onSuccess: onClose,
  });
  const submit = (
    <Button isDisabled={!reason} isPending={isPending} onPress={() => mutate()}>
      Submit
    </Button>
  );
  return (
    <ActionDialog
      title={`Ask to export ${spec.service}`}
      error={error}
      actions={submit}
      onClose={onClose}
    >
      <Facts
        facts={{
          Name: dnsNameOf(spec),
          From: spec.clusters.join(', '),
          To: 'the whole set. The template "Export a service" lets you choose',
        }}
      />
      <TextField label="Reason" value={reason} onChange={setReason} autoFocus />
    </ActionDialog>
  );
}
