import { Unconfirmed } from '@atoll/backstage-plugin-atoll-common';
import { Alert, TextField } from '@backstage/ui';

interface Props extends Unconfirmed {
  typed: string;
  onChange: (typed: string) => void;
}

/** Says what will be destroyed, and asks for the name. */
export const Confirmation = ({ name, warning, typed, onChange }: Props) => (
  <>
    <Alert status="warning" icon title={warning} />
    <TextField autoFocus label={`Type ${name} to go on`} value={typed} onChange={onChange} />
  </>
);
