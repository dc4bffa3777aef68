import {
  administers,
  admitsByProject,
  clusterSetKind,
  projectKind,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { useEffect, useRef } from 'react';
import { useCaller, useResources } from '../api/queries';
import { NEW_PROJECT_FORM } from '../budgets/BudgetOffer';
import { useProjectNames } from '../projects/useProjectNames';
import { AtollLink } from '../resources/ResourceLink';
import { answersOf, FieldProps, Picker } from './Picker';

function OwnProject(field: FieldProps) {
  const caller = useCaller();
  const { data, error } = useResources(projectKind);
  const usable = caller && data?.filter(({ metadata }) => administers(caller, metadata.name));
  return (
    <>
      {' '}
      <Picker
        field={field}
        error={error}
        choices={usable?.map(({ metadata }) => ({ id: metadata.name }))}
        none="You are an admin of no project."
      />
      {usable?.length === 0 && <AtollLink to={NEW_PROJECT_FORM}>Ask for a project</AtollLink>}
    </>
  );
}

/** Where the set can enforce it, it proposes the asker's own project. */
function Callers(field: FieldProps) {
  const { project, clusters } = answersOf(field);
  const { data, error } = useResources(clusterSetKind);
  const set = setOfCluster(data ?? [], clusters?.[0] ?? '');
  const names = useProjectNames();
  const own = admitsByProject(set) && names.includes(project ?? '') ? project : undefined;
  const proposed = useRef<string>(undefined);
  useEffect(() => {
    if (own && own !== proposed.current && (proposed.current || !field.formData?.length))
      field.onChange([own]);
    proposed.current = own ?? proposed.current;
  });
  return (
    <Picker
      field={field}
      error={error}
      choices={data && (own ? names.map(id => ({ id })) : [])}
      none={
        set
          ? 'Every team on those clusters: only an exports-only set with approvals tells projects apart.'
          : 'Choose where it runs first.'
      }
    />
  );
}

export const ProjectPicker = (field: FieldProps) =>
  field.uiSchema['ui:options']?.among === 'callers' ? (
    <Callers {...field} />
  ) : (
    <OwnProject {...field} />
  );
