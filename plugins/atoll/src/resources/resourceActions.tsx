import { KindSummary, Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { ReactNode } from 'react';
import { FieldsOf } from '../forms/Field';
import { FormDialog } from '../forms/FormDialog';
import { Action } from '../layout/Actions';

interface Offer {
  label: string;
  look?: Action['look'];
  intro?: ReactNode;
}

/** A form over a resource as it is now. The hub refuses it if someone changes the resource meanwhile. */
export function editAction<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  { metadata, spec }: Pick<Resource<Spec, Status>, 'metadata' | 'spec'>,
  {
    label,
    look,
    intro,
    fields = () => [],
    submitLabel = 'Save',
  }: Offer & { fields?: FieldsOf<{ spec: Spec }>; submitLabel?: string },
): Action {
  return {
    label,
    look,
    open: close => (
      <FormDialog
        title={`${label}: ${metadata.name}`}
        initial={{ metadata, spec }}
        fields={fields}
        submitLabel={submitLabel}
        submit={(document, hub) => hub.apply(kind, document)}
        onClose={close}
      >
        {intro}
      </FormDialog>
    ),
  };
}

/** One of a kind's own actions, after a question. */
export function confirmAction(
  kind: KindSummary,
  { metadata }: Resource,
  verb: string,
  { label, look, intro }: Offer,
): Action {
  return {
    label,
    look,
    open: close => (
      <FormDialog
        title={`${label}: ${metadata.name}`}
        initial={{}}
        fields={() => []}
        submitLabel={label}
        submit={async (_, hub) => void (await hub.act(kind, metadata, verb))}
        onClose={close}
      >
        {intro}
      </FormDialog>
    ),
  };
}
