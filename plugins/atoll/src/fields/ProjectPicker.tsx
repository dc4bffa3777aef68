import { administers, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { useCaller, useResources } from '../api/queries';
import { FieldProps, Picker } from './Picker';

export function ProjectPicker(field: FieldProps) {
  const caller = useCaller();
  const { data, error } = useResources(projectKind);
  const usable = caller && data?.filter(({ metadata }) => administers(caller, metadata.name));
  return (
    <Picker
      field={field}
      error={error}
      choices={usable?.map(({ metadata }) => ({ id: metadata.name }))}
      none="You are an admin of no project. A platform admin makes one for your team."
    />
  );
}
