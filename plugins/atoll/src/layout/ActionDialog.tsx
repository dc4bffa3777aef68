import { Alert, Button, Dialog, DialogBody, DialogFooter, DialogHeader, Flex } from '@backstage/ui';
import { ReactNode } from 'react';

interface ActionDialogProps {
  title: string;
  error?: Error | null;
  /** The buttons beside the one that closes it. */
  actions?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

export function ActionDialog({ title, error, actions, onClose, children }: ActionDialogProps) {
  return (
    <Dialog isOpen onOpenChange={onClose} width={680}>
      <DialogHeader>{title}</DialogHeader>
      <DialogBody>
        <Flex direction="column" gap="4">
          {children}
          {error && <Alert status="danger" icon title={error.message} />}
        </Flex>
      </DialogBody>
      <DialogFooter>
        <Button variant="secondary" onPress={onClose}>
          {actions ? 'Cancel' : 'Done'}
        </Button>
        {actions}
      </DialogFooter>
    </Dialog>
  );
}
