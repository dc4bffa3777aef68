import { projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { useResources } from '../api/queries';
import { answersOf, FieldProps, Picker } from './Picker';

export function NamespacePicker(field: FieldProps) {
  const { project } = answersOf(field);
  const { data, error } = useResources(projectNamespaceKind);
  return (
    <Picker
      field={field}
      error={error}
      choices={data
        ?.filter(({ metadata }) => metadata.project === project && !metadata.deletionTimestamp)
        .map(({ metadata }) => ({ id: metadata.name }))}
      none={project ? `${project} has no namespace yet.` : 'Choose the project first.'}
    />
  );
}
