import { KindSummary, Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { ComponentProps, ReactNode } from 'react';
import { FieldsOf } from '../forms/Field';
import { FormDialog, Outcome } from '../forms/FormDialog';
import { Action } from '../layout/Actions';
import { saveEdit } from './saveEdit';

interface Offer {
  label: string;
  look?: Action['look'];
  intro?: ReactNode;
}

type Form<T extends object> = Omit<
  ComponentProps<typeof FormDialog<T, Outcome | undefined>>,
  'title' | 'onClose'
>;

const formAction = <T extends object>(
  { label, look, intro }: Offer,
  name: string,
  form: Form<T>,
): Action => ({
  label,
  look,
  open: close => (
    <FormDialog {...form} title={`${label}: ${name}`} onClose={close}>
      {intro}
    </FormDialog>
  ),
});

/** A form over a resource as it is now. The hub refuses it if someone changes the resource meanwhile. */
export function editAction<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  { metadata, spec }: Pick<Resource<Spec, Status>, 'metadata' | 'spec'>,
  {
    fields = () => [],
    submitLabel = 'Save',
    warnsFirst,
    ...offer
  }: Offer & { fields?: FieldsOf<{ spec: Spec }>; submitLabel?: string; warnsFirst?: boolean },
): Action {
  return formAction<{ metadata: Resource['metadata']; spec: Spec }>(offer, metadata.name, {
    initial: { metadata, spec },
    fields,
    submitLabel,
    warnsFirst,
    submit: (document, hub, options) => saveEdit(hub, kind, metadata, document, options),
  });
}

/** One of a kind's own actions, after a question. */
export function confirmAction(
  kind: KindSummary,
  { metadata }: Resource,
  verb: string,
  offer: Offer,
): Action {
  return formAction(offer, metadata.name, {
    initial: {},
    fields: () => [],
    submitLabel: offer.label,
    submit: async (_, hub) => void (await hub.act(kind, metadata, verb)),
  });
}
