import {
  administers,
  ProjectNamespace,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { Button, Text } from '@backstage/ui';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { atollApiRef } from '../api/atollApiRef';
import { useCaller } from '../api/queries';
import { ActionDialog } from '../layout/ActionDialog';
import { ReadyState } from '../resources/ReadyState';

/** Ends observe mode. It shows only for an observed namespace, to those who may. */
export function EnforceButton({ namespace }: { namespace: ProjectNamespace }) {
  const hub = useApi(atollApiRef);
  const caller = useCaller();
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  const { metadata, spec } = namespace;
  const { error, isPending, mutate } = useMutation({
    mutationFn: () =>
      hub.apply(projectNamespaceKind, { metadata, spec: { ...spec, mode: 'enforce' } }),
    onSuccess: close,
  });
  if (spec.mode !== 'observe' || !caller || !administers(caller, metadata.project)) return null;

  const enforce = (
    <Button isPending={isPending} onPress={() => mutate()}>
      Enforce
    </Button>
  );
  return (
    <>
      <Button variant="secondary" onPress={() => setOpen(true)}>
        Enforce
      </Button>
      {isOpen && (
        <ActionDialog
          title={`Enforce ${metadata.name}`}
          error={error}
          actions={enforce}
          onClose={close}
        >
          <Text as="p">
            Atoll applies the quota, the policy and the team&apos;s roles, and keeps them so.
          </Text>
          <ReadyState resource={namespace} />
        </ActionDialog>
      )}
    </>
  );
}
