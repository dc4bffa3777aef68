import { Alert, Button, Dialog, DialogBody, DialogFooter, DialogHeader } from '@backstage/ui';
import { ReactNode, useId } from 'react';
import styles from './layout.module.css';

export interface DialogProps {
  onClose: () => void;
}

interface ActionDialogProps extends DialogProps {
  title: string;
  error?: string;
  /** The main button, which Enter presses too. Without it, the dialog only informs. */
  submit?: {
    label: string;
    run(): void;
    isPending?: boolean;
    isDisabled?: boolean;
    isDestructive?: boolean;
  };
  otherActions?: ReactNode;
  children?: ReactNode;
}

export function ActionDialog({
  title,
  error,
  submit,
  otherActions,
  onClose,
  children,
}: ActionDialogProps) {
  const form = useId();
  return (
    <Dialog isOpen isDismissable={false} onOpenChange={onClose} width={680} className={styles.root}>
      <DialogHeader>{title}</DialogHeader>
      <DialogBody tabIndex={0}>
        <form
          id={form}
          className={styles.stack}
          noValidate
          onSubmit={event => {
            event.preventDefault();
            if (submit && !submit.isPending && !submit.isDisabled) submit.run();
          }}
        >
          {children}
          {error && (
            <div ref={node => node?.scrollIntoView({ block: 'nearest' })}>
              <Alert role="alert" status="danger" icon title={error} />
            </div>
          )}
        </form>
      </DialogBody>
      <DialogFooter>
        <Button variant="secondary" onPress={onClose}>
          {submit ? 'Cancel' : 'Done'}
        </Button>
        {otherActions}
        {submit && (
          <Button
            type="submit"
            form={form}
            destructive={submit.isDestructive}
            isPending={submit.isPending}
            isDisabled={submit.isDisabled}
          >
            {submit.label}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
