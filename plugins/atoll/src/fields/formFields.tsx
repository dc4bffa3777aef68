import { createFormField, FormFieldBlueprint } from '@backstage/plugin-scaffolder-react/alpha';
import { ComponentType } from 'react';
import type { FieldProps } from './Picker';

const formField = (id: string, name: string, load: () => Promise<ComponentType<FieldProps>>) =>
  FormFieldBlueprint.make({
    name: id,
    params: {
      async field() {
        const [Field, { LiveData }] = await Promise.all([load(), import('../api/LiveData')]);
        return createFormField({
          name,
          component: props => (
            <LiveData follow={false}>
              <Field {...(props as FieldProps)} />
            </LiveData>
          ),
          // To the form, an empty list is an answer, and `minItems` fills it with blanks.
          validation(value, field, { uiSchema }) {
            if (uiSchema?.['ui:atLeastOne'] && !(value as string[] | undefined)?.length) {
              field.addError('Choose at least one');
            }
          },
        });
      },
    },
  });

/** Template fields that offer only what the signed-in person may use. */
export const formFields = [
  formField('project', 'AtollProjectPicker', () =>
    import('./ProjectPicker').then(m => m.ProjectPicker),
  ),
  formField('namespace', 'AtollNamespacePicker', () =>
    import('./NamespacePicker').then(m => m.NamespacePicker),
  ),
  formField('candidate', 'AtollCandidatePicker', () =>
    import('./CandidatePicker').then(m => m.CandidatePicker),
  ),
  formField('cluster', 'AtollClusterPicker', () =>
    import('./ClusterPicker').then(m => m.ClusterPicker),
  ),
];
