import {
  admitsByProject,
  clusterKind,
  clusterSetKind,
  projectKind,
  projectNamespaceKind,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { useCaller, usePage, useResources } from '../api/queries';
import { quotaLeft } from '../projects/Budget';
import { answersOf, FieldProps, Picker } from './Picker';

function AnyCluster(field: FieldProps) {
  const isAdmin = useCaller()?.platformRole === 'admin';
  const { data, error } = useResources(clusterKind);
  return (
    <Picker
      field={field}
      error={error}
      choices={data
        ?.filter(({ status }) => isAdmin && status.capabilities?.includes('projects'))
        .map(({ metadata }) => ({ id: metadata.name }))}
      none={isAdmin ? 'Import a cluster first.' : 'Only platform admins give out clusters.'}
    />
  );
}

function ProjectCluster(field: FieldProps) {
  const { data, error } = useResources(projectKind);
  const project = data?.find(({ metadata }) => metadata.name === answersOf(field).project);
  const choices =
    project?.spec.clusters.map(({ name }) => ({
      id: name,
      description: quotaLeft(project, name),
    })) ?? [];
  const none = project ? 'The project has no cluster.' : 'Choose the project first.';
  return <Picker field={field} error={error} choices={data && choices} none={none} />;
}

function Exporter(field: FieldProps) {
  const { project, namespace: name } = answersOf(field);
  const namespaces = usePage(projectNamespaceKind, { project, filter: [`name=${name}`] });
  const sets = useResources(clusterSetKind);
  const namespace = namespaces.data?.items.find(
    ({ metadata }) => metadata.project === project && metadata.name === name,
  );
  const choices = (namespace?.spec.clusters ?? [])
    .filter(cluster => setOfCluster(sets.data ?? [], cluster.name))
    .map(cluster => ({ id: cluster.name }));
  return (
    <Picker
      field={field}
      error={namespaces.error ?? sets.error}
      choices={namespaces.data && sets.data && choices}
      none={namespace ? 'None of its clusters is in a cluster set.' : 'Choose the namespace first.'}
    />
  );
}

function Consumer(field: FieldProps) {
  const { data, error } = useResources(clusterSetKind);
  const set = setOfCluster(data ?? [], answersOf(field).clusters?.[0] ?? '');
  const members = set?.spec.exports === 'approval' ? set.spec.clusters : [];
  return (
    <Picker
      field={field}
      error={error}
      choices={data && members.map(id => ({ id }))}
      none={set ? 'The set is open: every member gets it.' : 'Choose where it runs first.'}
    />
  );
}

function Caller(field: FieldProps) {
  const projects = useResources(projectKind);
  const sets = useResources(clusterSetKind);
  const project = projects.data?.find(({ metadata }) => metadata.name === answersOf(field).project);
  const choices = (project?.spec.clusters ?? [])
    .filter(({ name }) => admitsByProject(setOfCluster(sets.data ?? [], name)))
    .map(({ name }) => ({ id: name }));
  return (
    <Picker
      field={field}
      error={projects.error ?? sets.error}
      choices={projects.data && sets.data && choices}
      none={
        project ? 'None of its clusters is in an exports-only set.' : 'Choose the project first.'
      }
    />
  );
}

export function ClusterPicker(field: FieldProps) {
  switch (field.uiSchema['ui:options']?.among) {
    case 'project':
      return <ProjectCluster {...field} />;
    case 'exporters':
      return <Exporter {...field} />;
    case 'consumers':
      return <Consumer {...field} />;
    case 'callers':
      return <Caller {...field} />;
    default:
      return <AnyCluster {...field} />;
  }
}
