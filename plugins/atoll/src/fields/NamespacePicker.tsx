import { projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { usePage } from '../api/queries';
import { answersOf, FieldProps, Picker } from './Picker';

export function NamespacePicker(field: FieldProps) {
  const { project } = answersOf(field);
  const { data, error } = usePage(projectNamespaceKind, project ? { project } : { limit: 0 });
  return (
    <Picker
      field={field}
      error={error}
      choices={data?.items
        .filter(({ metadata }) => metadata.project === project && !metadata.deletionTimestamp)
        .map(({ metadata }) => ({ id: metadata.name }))}
      none={project ? `${project} has no namespace yet.` : 'Choose the project first.'}
    />
  );
}
