import {
  admitsByProject,
  clusterSetKind,
  exportedServiceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { parseServiceName } from '../access/useAccess';
import { useResources } from '../api/queries';
import { useDirectory } from '../api/useDirectory';
import { FieldProps, Picker } from './Picker';

/** The services that can be asked for in the sets that the person's projects are on. */
export function ServicePicker(field: FieldProps) {
  const sets = useResources(clusterSetKind);
  const directory = useDirectory(exportedServiceKind);
  const usable = sets.data?.filter(admitsByProject).map(set => set.metadata.name);
  const services =
    usable &&
    directory.data?.map(parseServiceName).filter(each => usable.includes(each.clusterSet));
  return (
    <Picker
      field={field}
      error={sets.error ?? directory.error}
      choices={services && [...new Set(services.map(each => each.service))].map(id => ({ id }))}
      none="Your clusters are in no exports-only set that has an exported service. In any other set, an export admits every team on its clusters."
    />
  );
}
