import { FieldExtensionOptions } from '@backstage/plugin-scaffolder-react';
import { ComponentType, lazy, Suspense } from 'react';
import { atollApiRef } from '../api/atollApiRef';
import type { FieldProps } from './Picker';

const Frame = lazy(() => import('../layout/Frame').then(m => ({ default: m.Frame })));

type FormField = Omit<FieldExtensionOptions, 'schema'> & { id: string };

function formField(
  id: string,
  name: string,
  load: () => Promise<ComponentType<FieldProps>>,
): FormField {
  const Field = lazy(async () => ({ default: await load() }));
  return {
    id,
    name,
    component: props => (
      <Suspense>
        <Frame>
          <Field {...(props as FieldProps)} />
        </Frame>
      </Suspense>
    ),
    // To the form, an empty list is an answer, and `minItems` fills it with blanks.
    validation(value, field, { uiSchema }) {
      if (uiSchema?.['ui:atLeastOne'] && !(value as string[] | undefined)?.length)
        field.addError('Choose at least one');
    },
  };
}

/** Template fields that offer only what the signed-in person may use. */
export const FORM_FIELDS: FormField[] = [
  formField('project', 'AtollProjectPicker', () =>
    import('./ProjectPicker').then(m => m.ProjectPicker),
  ),
  formField('namespace', 'AtollNamespacePicker', () =>
    import('./NamespacePicker').then(m => m.NamespacePicker),
  ),
  formField('candidate', 'AtollCandidatePicker', () =>
    import('./CandidatePicker').then(m => m.CandidatePicker),
  ),
  formField('service', 'AtollServicePicker', () =>
    import('./ServicePicker').then(m => m.ServicePicker),
  ),
  formField('cluster', 'AtollClusterPicker', () =>
    import('./ClusterPicker').then(m => m.ClusterPicker),
  ),
  formField('pairs', 'AtollPairs', () => import('./Pairs').then(m => m.Pairs)),
  {
    ...formField('check', 'AtollCheck', () => import('./Check').then(m => m.Check)),
    async validation(template, field, { apiHolder, formData }) {
      const hub = apiHolder.get(atollApiRef);
      const { dryRun } = await import('./dryRun');
      // The field itself says what is wrong.
      if (hub)
        await dryRun(String(template), formData, hub).catch(() =>
          field.addError('The hub would refuse this. Mend what it names, and review again'),
        );
    },
  },
];
