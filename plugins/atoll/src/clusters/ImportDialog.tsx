import { AtollApiError, PreflightCheck } from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { Button, Checkbox, Text, TextAreaField, TextField } from '@backstage/ui';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { atollApiRef } from '../api/atollApiRef';
import { ActionDialog } from '../layout/ActionDialog';
import { Facts } from '../layout/Facts';

const COLORS = {
  passed: 'success',
  warning: 'warning',
  failed: 'danger',
  skipped: 'secondary',
} as const;

const outcomeOf = ({ status, message, remedy }: PreflightCheck) => (
  <>
    <Text color={COLORS[status]} weight="bold">{`${status} `}</Text>
    {remedy ? `${message}. ${remedy}` : message}
  </>
);

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const hub = useApi(atollApiRef);
  const [name, setName] = useState('');
  const [kubeconfig, setKubeconfig] = useState('');
  const [isGlobal, setGlobal] = useState(false);
  const { data, error, isPending, mutate } = useMutation({
    mutationFn: (dryRun: boolean) =>
      hub.importCluster(
        { name: name.trim(), kubeconfig, role: isGlobal ? 'global' : undefined },
        { dryRun },
      ),
    onSuccess: (_, dryRun) => dryRun || onClose(),
  });
  const checks = (error instanceof AtollApiError ? error.checks : data?.checks) ?? [];
  const isDisabled = !name || !kubeconfig || isPending;
  return (
    <ActionDialog
      title="Import a cluster"
      error={checks.length ? undefined : error}
      onClose={onClose}
      actions={
        <>
          <Button variant="secondary" isDisabled={isDisabled} onPress={() => mutate(true)}>
            Check
          </Button>
          <Button isDisabled={isDisabled} isPending={isPending} onPress={() => mutate(false)}>
            Import
          </Button>
        </>
      }
    >
      <TextField label="Name" value={name} onChange={setName} autoFocus />
      <TextAreaField
        label="Kubeconfig"
        description="Atoll uses its current context once, to make its own account, which is a cluster-admin. For EKS, GKE and AKS, run atollctl import instead."
        value={kubeconfig}
        onChange={setKubeconfig}
      />
      <Checkbox isSelected={isGlobal} onChange={setGlobal}>
        This is the global cluster
      </Checkbox>
      <Facts facts={Object.fromEntries(checks.map(check => [check.name, outcomeOf(check)]))} />
    </ActionDialog>
  );
}
