import { FieldExtensionOptions } from '@backstage/plugin-scaffolder-react';
import { ComponentType, lazy, Suspense } from 'react';
import type { FieldProps } from './Picker';

const Frame = lazy(() => import('../layout/Frame').then(m => ({ default: m.Frame })));

function formField(
  id: string,
  name: string,
  load: () => Promise<ComponentType<FieldProps>>,
): Omit<FieldExtensionOptions, 'schema'> & { id: string } {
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
export const FORM_FIELDS = [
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
];
