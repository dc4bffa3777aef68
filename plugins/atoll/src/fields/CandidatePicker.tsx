import { ImportCandidates, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { useResources, useView } from '../api/queries';
import { quotaLeft } from '../projects/Budget';
import { answersOf, FieldProps, Picker } from './Picker';

export function CandidatePicker(field: FieldProps) {
  const { project: name } = answersOf(field);
  const project = useResources(projectKind).data?.find(each => each.metadata.name === name);
  const { data, error } = useView<ImportCandidates>(projectKind, project?.metadata, 'candidates');
  const unasked = data?.errors
    .map(({ cluster, message }) => `${cluster} is left out: ${message}`)
    .join('; ');
  const choices = data?.items.map(({ name: id, clusters }) => ({
    id,
    description: clusters
      .map(cluster => `on ${cluster} (${project ? quotaLeft(project, cluster) : ''})`)
      .join(', '),
  }));
  return (
    <Picker
      field={field}
      error={error ?? (unasked ? new Error(unasked) : null)}
      choices={name ? choices : []}
      none={
        name
          ? `No namespace is offered to ${name}. A platform admin can import one, or annotate it with atoll.dev/importable-by=${name}.`
          : 'Choose the project first.'
      }
    />
  );
}
