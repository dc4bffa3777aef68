import { KindSummary, Resource } from '@atoll/backstage-plugin-atoll-common';
import { Checkbox } from '@backstage/ui';
import { useMutation, useQuery } from '@tanstack/react-query';
import { ReactNode, useState } from 'react';
import { useHub } from '../api/queries';
import { ActionDialog, DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { List } from '../layout/boxes';
import { Confirmation } from '../layout/Confirmation';

interface Deleting {
  kind: KindSummary;
  resource: Resource;
  label: string;
  effect: string;
  /** What goes with it. */
  contents?: ReactNode;
  /** Offers to release it instead, in these words. */
  release?: string;
}

/** Shows what the hub's dry run says would happen, before anything does. */
function DeleteDialog({
  kind,
  resource: { metadata },
  label,
  effect,
  contents,
  release: offer,
  onClose,
}: Deleting & DialogProps) {
  const hub = useHub();
  const [release, setRelease] = useState(false);
  const [confirm, setConfirm] = useState('');
  const preview = useQuery({
    queryKey: ['deletion', metadata.uid, release],
    queryFn: () => hub.delete(kind, metadata, { release, dryRun: true }),
    gcTime: 0,
  });
  const deletion = useMutation({
    mutationFn: () => hub.delete(kind, metadata, { release, confirm: confirm.trim() }),
    onSuccess: onClose,
  });
  const { warning, dependents = [] } = preview.data ?? {};
  return (
    <ActionDialog
      title={`${label} ${metadata.name}`}
      error={(deletion.error ?? preview.error)?.message}
      onClose={onClose}
      submit={{
        label: release ? 'Release' : label,
        isDestructive: true,
        isPending: deletion.isPending,
        isDisabled: !preview.isSuccess || Boolean(warning && confirm.trim() !== metadata.name),
        run: deletion.mutate,
      }}
    >
      <div>{effect}</div>
      {contents}
      {offer && (
        <Checkbox isSelected={release} onChange={setRelease}>
          {offer}
        </Checkbox>
      )}
      {dependents.length > 0 && (
        <List>
          {dependents.map(each => (
            <li key={each}>{each}</li>
          ))}
        </List>
      )}
      {warning && (
        <Confirmation
          name={metadata.name}
          warning={warning}
          typed={confirm}
          onChange={setConfirm}
        />
      )}
    </ActionDialog>
  );
}

export const deleteAction = (deleting: Deleting): Action => ({
  label: deleting.label,
  look: 'danger',
  open: close => <DeleteDialog {...deleting} onClose={close} />,
});
