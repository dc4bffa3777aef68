import { Button, Flex } from '@backstage/ui';
import { useState } from 'react';
import { ImportDialog } from './ImportDialog';
import { RegisterDialog } from './RegisterDialog';

export function AddCluster() {
  const [open, setOpen] = useState<'import' | 'register'>();
  const close = () => setOpen(undefined);
  return (
    <Flex gap="2">
      <Button variant="secondary" onPress={() => setOpen('register')}>
        Register
      </Button>
      <Button onPress={() => setOpen('import')}>Import</Button>
      {open === 'import' && <ImportDialog onClose={close} />}
      {open === 'register' && <RegisterDialog onClose={close} />}
    </Flex>
  );
}
